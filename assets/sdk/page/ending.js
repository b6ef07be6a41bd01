import { element } from './dom.js';
import { explain } from './explain.js';

/** @import { WorldError } from '../error.js' */
/** @import { StateChange } from '../types.js' */

/** @type {Record<string, string>} After each of these the resume token is, or may be, void. */
const sessionOver = {
  replaced: 'You are playing somewhere else',
  invalid_token: 'This session is over',
  kicked: 'You were removed from the world',
  save_and_disconnect: 'You were disconnected',
};

const lostLink = ['unreachable', 'bad_update', 'timeout', 'login_timeout', 'too_slow', 'shutdown'];
const staying = 'Keep this page open, and you will be let in.';

/**
 * Returns the title for the end of play, and whether the resume token may still be good.
 * @param {Partial<WorldError>} cause
 */
export function endingOf({ code = '', banned, voidedBy }) {
  const over = banned ? 'You are banned' : voidedBy === 'deletion' ? 'This account is gone' : sessionOver[voidedBy ? 'kicked' : code];
  return { title: over ?? (lostLink.includes(code) ? 'The connection is lost' : 'You cannot enter the world'), resumable: !over };
}

/**
 * Says what the client is waiting for, if that is a wait that may be long.
 * @param {StateChange} change
 * @returns {[title: string, text: string, leave: string] | undefined}
 */
export function waitOf({ queue, cause }) {
  if (queue) return ['The world is full', `You are ${queue.place === 1 ? 'next' : `number ${queue.place} of ${queue.waiting}`} in the queue. ${staying}`, 'Leave the queue'];
  const title = { maintenance: 'Closed for maintenance', world_full: 'The world is full', world_down: `Waiting for ${cause?.world}` }[cause?.code ?? ''];
  return cause && title ? [title, `${explain(cause)} ${staying}`, 'Log in as someone else'] : undefined;
}

/** The card that says why play has ended or has to wait, and what can be done about it. */
export class Ending {
  element = element('div', { className: 'tickworld tickworld-screen tickworld-ending', hidden: true });
  #text = element('p', { role: 'status' });
  #remark = element('p', { className: 'news', role: 'status' });
  #shown = '';

  /**
   * @param {string} title
   * @param {string} text
   * @param {Record<string, () => void>} choices By their labels, the likeliest first.
   * @param {boolean} [urged] With false, no button stands out, since waiting is best.
   */
  open(title, text, choices, urged = true) {
    this.#text.textContent = text;
    this.remark('');
    const shown = [title, ...Object.keys(choices)].join();
    if (this.#text.isConnected && shown === this.#shown) return; // a queue moves often, and must not take the focus or a click
    this.#shown = shown;
    const buttons = Object.entries(choices).map(([label, onclick], i) => element('button', { className: i > 0 ? 'quiet' : urged ? '' : 'plain', onclick }, label));
    const card = element('div', { className: 'tickworld-card', role: 'alertdialog', ariaLabel: title, tabIndex: -1 });
    card.append(element('h2', {}, title), this.#text, this.#remark, ...buttons);
    this.element.replaceChildren(card);
    card.focus(); // not a button: a key meant for the game must not take the player from someone else
  }

  /** @param {string} text It is added to the card that is open. */
  remark(text) {
    this.#remark.textContent = text;
  }
}
