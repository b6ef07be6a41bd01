// Lists the worlds on the database, and sends the players of one that is retired to another.
import { getWorlds } from './api.js';
import { confirmChange } from './confirm.js';
import { formatCount } from './format.js';
import { Loader } from './loader.js';
import { button, byId, tableRow } from './page.js';

/** @import { World } from './types.js' */

const section = byId('worlds', HTMLDetailsElement);
const loader = new Loader('worlds-status');

function load() {
  loader.load(getWorlds, ({ worlds }) => {
    byId('world-rows').replaceChildren(...worlds.map((world) => tableRow(world.name, stateOf(world), world.address,
      world.up ? '' : [button('Rebind', () => rebind(world, worlds), `Rebind the players of ${world.name}`)])));
    return `As of ${new Date().toLocaleTimeString()}`;
  });
}

/** @param {World} world */
function stateOf({ up, players, maxPlayers, maintenance, successor }) {
  if (up) return `${maintenance ? 'Closed for maintenance' : 'Up'}, with ${formatCount(players)}${maxPlayers ? ` of ${formatCount(maxPlayers)}` : ''} online`;
  return successor ? `Retired. Its players go to ${successor}.` : 'Down. Players who are bound to it must wait.';
}

/**
 * @param {World} retired
 * @param {World[]} worlds
 */
function rebind({ name }, worlds) {
  byId('successor', HTMLSelectElement).replaceChildren(...worlds.filter((world) => world.up).map((world) => new Option(world.name, world.name)));
  confirmChange({
    verb: 'Rebind', object: `the players of ${name}`, fields: ['successor'], after: load,
    effect: 'Do this if the world is not coming back. Its players keep their saves, and log in to the world that you choose.',
    warning: 'Its entities, its resources and the letters to it do not move.',
    request: ({ successor, map }) => ['POST', `worlds/${encodeURIComponent(name)}/rebind`, { to: successor, sameMap: map === 'same' }],
    done: ({ successor }) => `The players of ${name} now go to ${successor}.`,
  });
}

/** Says where the logins of a player go whose save names a world. @param {string} name */
export async function describeBinding(name) {
  const { worlds } = await getWorlds();
  const world = worlds.find((known) => known.name === name);
  if (world?.up) return '';
  return world?.successor ? `, which is retired in favour of ${world.successor}` : ', which is down: start it, or rebind its players under “Worlds”';
}

section.addEventListener('toggle', () => section.open && load());
byId('worlds-refresh', HTMLButtonElement).addEventListener('click', load);
