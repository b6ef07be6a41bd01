// The panels around the scene. Names come from players, so all of it is written as text.
import { counted, distance, itemKinds } from './world.js';

/** @import { Client } from '/sdk/tickworld.js' */

/** @param {string} id */
export const byId = (id) => /** @type {HTMLElement} */ (document.getElementById(id));

/**
 * @param {string} tag
 * @param {string} [textContent]
 * @param {object} [properties]
 */
const element = (tag, textContent, properties) => Object.assign(document.createElement(tag), { textContent }, properties);

/** @param {string} text */
function announce(text) {
  const news = byId('news');
  if (news.lastChild?.textContent === text) news.lastChild.remove();
  const line = element('p', text, { onanimationend: () => line.remove() });
  news.append(line);
}

/**
 * @param {Client} client
 * @returns {(command: string, args?: object) => Promise<void>} Sends a command, and shows what came of it.
 */
export function startHud(client) {
  /** @type {ReturnType<typeof startHud>} */
  async function act(command, args) {
    const { code, message, result } = await client.command(command, args);
    if (code === 'rejected' && message) announce(message);
    if (result) announce(`Found ${Object.entries(result).map(([kind, count]) => counted(kind, count)).join(', ')}.`);
  }

  const rows = itemKinds.map((kind) => {
    const [carried, stored] = [0, 1].map(() => element('span', '', { className: kind }));
    const button = (/** @type {string} */ command, /** @type {string} */ label) =>
      element('button', label, { ariaLabel: `${label} a ${kind}`, onclick: () => act(command, { item: kind, count: 1 }) });
    byId('bag').append(carried);
    byId('shelves').append(stored, button('store', 'Store'), button('take', 'Take'));
    return { kind, carried, stored };
  });

  client.on('update', () => {
    const { me } = client;
    if (!me) return;
    const { health, glory, bag, dead } = me.components;
    const chest = [...client.entities.values()].find((e) => e.components.chest && distance(me, e) <= 2)?.components.chest;
    byId('who').textContent = me.name ?? '';
    byId('glory').textContent = `${glory.points} glory`;
    Object.assign(byId('health'), { max: health.most, value: health.points });
    byId('banner').textContent = dead ? 'You have fallen' : '';
    byId('chest').hidden = !chest;
    for (const { kind, carried, stored } of rows) {
      carried.textContent = counted(kind, bag.items[kind]);
      stored.textContent = counted(kind, chest?.items[kind]);
    }
  });

  client.on('resource', (name, value) => {
    if (name !== 'leaderboard') return;
    byId('ranks').replaceChildren();
    for (const rank of value.best) {
      byId('ranks').appendChild(element('li')).append(element('span', rank.name), element('b', String(rank.glory)));
    }
  });

  client.on('state', ({ state }) => (byId('banner').textContent = state === 'reconnecting' ? 'Reconnecting…' : ''));
  client.onEvent('slain', ({ victim, killer }) => announce(`Slain by ${killer}: ${victim}.`));
  byId('logout').onclick = () =>
    client.logout().catch((error) => announce(error.code === 'held' ? 'You cannot leave in the middle of a fight.' : error.message));
  return act;
}
