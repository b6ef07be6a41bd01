// The list of the nearest players, which is also how a keyboard picks one.
import { byId, counted, element } from '/sdk/page.js';
import { offset } from '/sdk/tickworld.js';
import { colourOf } from './figure.js';

/** @import { Client, Entity } from '/sdk/tickworld.js' */

const maxListed = 8;
const refreshTime = 200;

/**
 * @param {Client} client
 * @param {(player: Entity) => void} pick
 */
export function startNearby(client, pick) {
  const list = byId('nearby-list');
  /** @type {WeakMap<Entity, {row: HTMLElement, distance: HTMLElement}>} */
  const rows = new WeakMap();

  /** @param {Entity} player */
  function rowOf(player) {
    let made = rows.get(player);
    if (!made) {
      const distance = element('small', {});
      const button = element('button', { className: 'quiet', title: 'Give coins' }, element('bdi', {}, player.name ?? ''), distance);
      button.style.setProperty('--colour', colourOf(player.id));
      button.onclick = () => pick(player);
      rows.set(player, (made = { row: element('li', {}, button), distance }));
    }
    return made;
  }

  setInterval(() => {
    const me = client.me;
    if (!me) return;
    const others = [...client.entities.values()]
      .filter((entity) => entity.name && !entity.nowhere && entity !== me)
      .map((player) => {
        const { x, y, z } = offset(me.position, player.position);
        return { player, metres: Math.hypot(x, y, z) / 1000, bearing: Math.atan2(y, x) };
      })
      .sort((a, b) => a.metres - b.metres);
    byId('nearby-title').textContent = others.length ? `${counted(others.length, 'player')} nearby` : 'Nobody else is nearby';

    const wanted = others.slice(0, maxListed).map(({ player, metres, bearing }) => {
      const { row, distance } = rowOf(player);
      distance.textContent = `${Math.round(metres)} m`;
      distance.style.setProperty('--bearing', `${bearing}rad`);
      return row;
    });
    // Rows that stay are not moved, so that the one under the pointer or in focus is still there.
    for (const row of [...list.children]) if (!wanted.some((kept) => kept === row)) row.remove();
    list.append(...wanted.filter((row) => !row.isConnected));
  }, refreshTime);
}
