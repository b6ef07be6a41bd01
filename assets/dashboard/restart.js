// Announces a restart to this world's players, and calls it off.
import { confirmChange } from './confirm.js';
import { formatSpan } from './format.js';
import { byId, write } from './page.js';

/** @import { Overview } from './types.js' */

const callOff = byId('call-off-restart', HTMLButtonElement);

let message = ''; // of the announcement that stands

/** @param {Overview} overview */
export function showRestart({ restart }) {
  message = restart?.message ?? '';
  callOff.hidden = !restart;
  write('restart', restart ? `Announced ${restart.in > 0 ? `for ${formatSpan(restart.in)} from now` : 'and due now'}. ${restart.message ?? ''}` : 'None is announced.');
}

byId('announce-restart', HTMLButtonElement).addEventListener('click', () => confirmChange({
  verb: 'Announce',
  object: 'a restart',
  effect: 'Everyone in this world sees a countdown, and so do those who join. It stops nothing: restart the server yourself.',
  warning: callOff.hidden ? '' : 'This replaces the countdown that is running.',
  fields: ['countdown'],
  values: { reason: message },
  public: true,
  request: ({ countdown, reason }) => ['POST', 'restart', { in: countdown, reason }],
  done: () => 'The restart is announced.',
}));

callOff.addEventListener('click', () => confirmChange({
  verb: 'Call off',
  object: 'the restart',
  effect: 'The countdown goes from the players’ screens.',
  request: () => ['DELETE', 'restart'],
  done: () => 'The restart is called off.',
}));
