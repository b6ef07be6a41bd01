// Every change goes through here: it is asked about, sent, and reported, whether or not its dialog is still open.
import { Outage, sendChange } from './api.js';
import { describe } from './format.js';
import { Loader } from './loader.js';
import { button, byId, make, write } from './page.js';

/**
 * @typedef {object} Change
 * @property {string} verb on the button
 * @property {string} object so that verb and object say all that will be done
 * @property {string} effect
 * @property {string | (() => Promise<string>)} [warning] the change cannot be made until it has come, nor if it fails
 * @property {Values} [values] what the fields start with: all that the change would otherwise replace unasked
 * @property {[label: string, value: string]} [keep] an end that the ban already has
 * @property {string[]} [fields] the names of the dialog's optional fields to show
 * @property {boolean} [public] the player will see the reason
 * @property {(values: Values) => [method: string, path: string, body?: unknown]} request
 * @property {(values: Values) => string} done what to say once the server has confirmed it
 * @property {(succeeded: boolean) => void} [after]
 */

/** @typedef {Record<string, string>} Values What the operator filled in. */

const armingTime = 600; // milliseconds, in which the second tap of a double tap lands on nothing
const dialog = byId('confirm', HTMLDialogElement);
const form = byId('confirm-form', HTMLFormElement);
const proceed = byId('proceed', HTMLButtonElement);
const cancel = byId('cancel', HTMLButtonElement);
const operator = byId('operator', HTMLInputElement);
const warning = new Loader('confirm-warning');
const operatorKey = 'tickworld-operator';
const outcomes = byId('outcomes', HTMLUListElement);

/** @type {Change | undefined} The one that the dialog is about. */
let current;

/** @param {Change} change */
export function confirmChange(change) {
  if (dialog.open) return;
  current = change;
  write('confirm-title', `${change.verb} ${change.object}?`);
  write('confirm-effect', change.effect);
  write('confirm-error', '');
  write('reason-label', change.public ? 'Reason, which the player sees' : 'Reason, for the audit trail');
  write(proceed, change.verb);
  write(cancel, 'Cancel');
  clear();
  for (const field of form.querySelectorAll('fieldset')) field.hidden = field.disabled = !change.fields?.includes(field.dataset.field ?? '');
  const [label, value] = change.keep ?? ['', ''];
  Object.assign(byId('keep-end', HTMLOptionElement), { text: label, value, hidden: !value, disabled: !value });
  for (const [name, text] of Object.entries(change.values ?? {})) /** @type {HTMLInputElement} */ (form.elements.namedItem(name)).value = text;
  arm(change);
  dialog.showModal();
}

function clear() {
  operator.defaultValue = operator.value;
  form.reset();
}

/** @param {Change} change */
async function arm(change) {
  proceed.disabled = true;
  form.classList.add('arming');
  const armed = new Promise((resolve) => setTimeout(resolve, armingTime)).then(() => current === change && form.classList.remove('arming'));
  const { warning: text = '' } = change;
  warning.load(async () => (typeof text === 'string' ? text : text()), (answer) => {
    armed.then(() => current === change && (proceed.disabled = false));
    return answer;
  }, 'Working out what this would do…', 'This cannot be done now: ');
}

/** @param {Change} change */
async function carryOut(change) {
  const values = /** @type {Values} */ (Object.fromEntries(new FormData(form)));
  const [method, path, body] = change.request(values);
  const what = `${change.verb} ${change.object}`;
  const report = newOutcome(what);
  let failure = '';
  proceed.disabled = true;
  write(cancel, 'Close'); // as it is too late to cancel
  write('confirm-error', '');
  try {
    await sendChange(method, path, body, { by: values.by, reason: values.reason });
    report(change.done(values), 'good');
  } catch (error) {
    failure = describe(error);
    report(`${what}: ${failure}`, error instanceof Outage ? 'bad outage' : 'bad');
  }
  if (current === change) {
    proceed.disabled = false;
    write('confirm-error', failure);
    if (!failure) dialog.close();
  }
  change.after?.(!failure);
}

/**
 * Adds a line that stays in view, and returns how to settle it. A success makes way for the next change.
 * A failure waits to be dismissed, or for another try at the same change.
 * @param {string} what
 * @returns {(text: string, kind: string) => void}
 */
function newOutcome(what) {
  for (const line of outcomes.querySelectorAll('li')) if (line.matches('.good') || (line.className && line.dataset.what === what)) line.remove();
  const line = outcomes.appendChild(make('li', `${what}: waiting for the server…`));
  line.dataset.what = what;
  return (result, kind) => {
    line.className = kind;
    line.replaceChildren(make('span', result), button('Dismiss', () => line.remove()));
  };
}

/** Once an outage is over, all that is left of its failures is the question whether each change was made. */
export function noteRecovery() {
  const news = 'It was not confirmed. The server is back, and the audit trail has an entry for it if it was done.';
  for (const line of outcomes.querySelectorAll('li')) {
    if (!line.matches('.outage')) continue;
    line.className = 'unsure';
    write(line.children[0], `${line.dataset.what}: ${news}`);
    if (current && line.dataset.what === `${current.verb} ${current.object}`) write('confirm-error', news);
  }
}

try {
  operator.value = localStorage.getItem(operatorKey) ?? '';
  operator.addEventListener('input', () => localStorage.setItem(operatorKey, operator.value));
} catch {
  // Storage is blocked, so the name lasts only as long as the page.
}

form.addEventListener('submit', (event) => {
  event.preventDefault();
  if (current) carryOut(current);
});
form.addEventListener('keydown', (event) => event.repeat && event.key === 'Enter' && event.preventDefault()); // held down since it opened the dialog
cancel.addEventListener('click', () => dialog.close());
dialog.addEventListener('close', () => {
  if (dialog.open) return;
  warning.abandon();
  clear(); // of a password
});
