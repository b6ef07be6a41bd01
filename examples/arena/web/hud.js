// The player's own state: health, bag, any fight, and the chest in reach.
import { byId, counted, element } from '/sdk/page.js';
import { act } from './panels.js';
import { distance, itemKinds } from './world.js';

/** @import { Client } from './world.js' */

/** @param {Client} client */
export function startHud(client) {
  const rows = itemKinds.map((kind) => {
    const [carried, stored] = [0, 1].map(() => element('span', { className: kind }));
    const button = (/** @type {'store' | 'take'} */ command, /** @type {string} */ label) =>
      element('button', { ariaLabel: `${label} a ${kind}`, onclick: () => act(client, command, { item: kind, count: 1 }) }, label);
    byId('bag').append(carried);
    byId('shelves').append(stored, button('store', 'Store'), button('take', 'Take'));
    return { kind, carried, stored };
  });

  client.on('update', () => {
    const { me } = client;
    if (!me) return;
    const { health, glory, bag, fighting, cloaked } = me.components;
    if (!health || !glory || !bag) return;
    const chest = [...client.entities.values()].find((e) => e.components.chest && distance(me, e) <= 2)?.components.chest;
    byId('who').textContent = me.name ?? '';
    byId('glory').textContent = `${glory.points} glory`;
    Object.assign(byId('health'), { max: health.most, value: health.points });
    byId('fight').hidden = !fighting;
    byId('cloak').ariaPressed = String(Boolean(cloaked));
    byId('chest').hidden = !chest;
    byId('chest-title').textContent = client.space ? 'Your chest' : 'Shared chest';
    for (const { kind, carried, stored } of rows) {
      carried.textContent = counted(bag.items[kind] ?? 0, kind);
      stored.textContent = counted(chest?.items[kind] ?? 0, kind);
    }
  });
}
