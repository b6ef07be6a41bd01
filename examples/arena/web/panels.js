// What a feature needs to show itself: a panel behind a tab, a line of news, a note, and a way to send commands.
// Names and chat come from players, so all of it is written as text.
import { byId, element, explain } from '/sdk/page.js';

/** @import { CommandParameters } from '/sdk/tickworld.js' */
/** @import { Game } from './bindings.js' */
/** @import { Client } from './world.js' */

/**
 * Adds a tab, and returns the empty panel that it opens. One panel is open at a time.
 * @param {string} id
 * @param {string} title
 * @param {() => void} [opened] Runs each time that it opens.
 */
export function addPanel(id, title, opened) {
  const panel = element('section', { id, className: 'panel', hidden: true, tabIndex: -1, ariaLabel: title });
  const tab = element('button', { id: `${id}-tab`, ariaExpanded: 'false' }, title);
  tab.onclick = ({ detail }) => {
    const opening = panel.hidden;
    closePanel();
    if (!opening) return;
    panel.hidden = false;
    panel.querySelector('.status')?.replaceChildren(); // it was about the last visit
    tab.ariaExpanded = 'true';
    if (detail === 0) panel.focus(); // opened by a key, so the next Tab goes into it
    opened?.();
  };
  byId('tabs').append(tab);
  byId('panels').append(panel);
  return panel;
}

export function closePanel() {
  for (const panel of byId('panels').children) panel.toggleAttribute('hidden', true);
  for (const tab of byId('tabs').children) tab.ariaExpanded = 'false';
}

/** @type {WeakMap<Element, string>} */
const shown = new WeakMap();

/**
 * Fills an element with a row for each value, unless it shows those already: a button that is replaced loses its click.
 * @template T
 * @param {Element} list
 * @param {T[]} values
 * @param {(value: T) => Node} row
 */
export function showList(list, values, row) {
  const key = JSON.stringify(values, (_, value) => (typeof value === 'bigint' ? String(value) : value));
  if (shown.get(list) !== key) list.replaceChildren(...values.map(row));
  shown.set(list, key);
}

/**
 * Shows a line for a few seconds.
 * @param {string} text
 * @param {string} [className]
 */
export function announce(text, className = '') {
  const news = byId('news');
  if (news.lastChild?.textContent === text) news.lastChild.remove();
  const line = element('p', { className, onanimationend: () => line.remove() }, text);
  news.append(line);
}

/**
 * Shows a note until the player has read it. It takes the place of one with the same id.
 * @param {string} id
 * @param {string} text
 */
export function remind(id, text) {
  document.getElementById(id)?.remove();
  const note = element('section', { id, className: 'panel note', role: 'alert' }, element('p', {}, text), element('button', { onclick: () => note.remove() }, 'OK'));
  byId('cards').prepend(note);
}

/**
 * Writes only what has changed, since a screen reader says it each time.
 * @param {string} id
 * @param {string} text
 */
export function tell(id, text) {
  if (byId(id).textContent !== text) byId(id).textContent = text;
}

/**
 * Sends a command, and announces the reason if it fails.
 * @template {keyof Game['commands']} N
 * @param {Client} client
 * @param {N} command
 * @param {CommandParameters<Game['commands'][N]['args']>} args
 */
export async function act(client, command, ...args) {
  const reply = await client.command(command, ...args);
  if (!reply.ok && !(command === 'swing' && reply.code === 'cooldown')) announce(explain(reply)); // a held key outruns the cooldown now and then
  return reply;
}
