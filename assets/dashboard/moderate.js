// Asks before a kick, a ban or an unban, and reports how it went.
import { getAccount, moderate } from './api.js';
import { describe, element, write } from './page.js';

/** @type {Record<string, {verb: string, done: string, effect: string}>} */
const actions = {
  kick: { verb: 'Kick', done: 'Kicked', effect: 'The player is saved and disconnected, and can log in again.' },
  ban: { verb: 'Ban', done: 'Banned', effect: 'The player cannot log in until the ban is lifted.' },
  unban: { verb: 'Unban', done: 'Unbanned', effect: 'This account is banned. The player will be able to log in again.' },
};

const dialog = element('confirm', HTMLDialogElement);
const reason = element('reason', HTMLInputElement);
const proceed = element('proceed', HTMLButtonElement);

element('cancel', HTMLButtonElement).addEventListener('click', () => dialog.close());

/**
 * @param {string} action kick, ban or unban
 * @param {string} name
 */
export function confirmAction(action, name) {
  const { verb, done, effect } = actions[action];
  write('confirm-title', `${verb} ${name}?`);
  write('confirm-effect', effect);
  write('confirm-error', '');
  write(proceed, verb);
  reason.value = '';
  element('reason-field', HTMLElement).hidden = action === 'unban';
  element('confirm-form', HTMLFormElement).onsubmit = async (event) => {
    event.preventDefault();
    proceed.disabled = true;
    try {
      await moderate(name, action, reason.value);
      write('outcome', `${done} ${name}.`);
      dialog.close();
    } catch (error) {
      write('confirm-error', describe(error));
    }
    proceed.disabled = false;
  };
  dialog.showModal();
}

/**
 * Offers to ban or unban an account whose player need not be here.
 * @param {string} name
 */
export async function lookUp(name) {
  try {
    const account = await getAccount(name);
    confirmAction(account.banned ? 'unban' : 'ban', account.name);
  } catch (error) {
    write('outcome', describe(error));
  }
}
