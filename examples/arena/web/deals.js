// What the panels' forms share: fields for goods, a line for the outcome, and commands that are reported only once no crash can undo them.
import { element, explain, onSubmit } from '/sdk/page.js';
import { announce } from './panels.js';

/** @import { Game } from './bindings.js' */
/** @import { Client } from './world.js' */

/**
 * @param {string} label
 * @param {number} min
 */
export const amountField = (label, min) => element('input', { type: 'number', ariaLabel: label, min: `${min}`, value: `${min}`, required: true });

/** @param {string[]} kinds */
export const kindField = (kinds) => element('select', { ariaLabel: 'Of what' }, ...kinds.map((kind) => new Option(`${kind}s`, kind)));

export const statusLine = () => element('p', { className: 'status', role: 'status' });

/** @param {HTMLElement} status */
const showPending = (status) => Object.assign(status, { textContent: 'One moment…', className: 'status' });

/**
 * Sends a command, writes what came of it, and reports whether it is stored.
 * @template {keyof Game['commands']} N
 * @param {Client} client
 * @param {HTMLElement} status
 * @param {N} command
 * @param {Game['commands'][N]['args']} args
 * @param {string} done What to say once that is true.
 */
export async function deal(client, status, command, args, done) {
  showPending(status);
  const reply = await /** @type {import('/sdk/tickworld.js').Client} */ (client).command(command, args, { durable: true });
  report(status, reply, done);
  return reply.ok;
}

/**
 * Writes what came of a deal. It goes to the news too if its panel has been closed meanwhile.
 * @param {HTMLElement} status
 * @param {import('/sdk/tickworld.js').Reply<unknown>} reply
 * @param {string} [done]
 */
export function report(status, reply, done = '') {
  const text = reply.ok ? done : explain(reply);
  status.textContent = text;
  status.classList.toggle('failed', !reply.ok);
  if (text && status.closest('[hidden]')) announce(text);
}

/**
 * Makes a row's button. The second half of a double click is ignored, since by then another row may be under it.
 * @param {string} text
 * @param {string} about Tells it from the others, for a screen reader.
 * @param {() => Promise<unknown>} send
 */
export function rowButton(text, about, send) {
  const button = element('button', { ariaLabel: `${text} ${about}` }, text);
  button.onclick = async ({ detail }) => {
    if (detail > 1) return;
    button.disabled = true;
    await send();
    button.disabled = false;
  };
  return button;
}

/**
 * When a form is sent, gives the keys back to the game, and takes away the last outcome, which would pass for this one's.
 * @param {HTMLFormElement} form
 * @param {HTMLElement} status
 * @param {() => Promise<unknown>} send
 */
export function onSend(form, status, send) {
  onSubmit(form, () => {
    /** @type {HTMLElement | null} */ (form.querySelector(':focus'))?.blur();
    showPending(status);
    return send();
  });
}
