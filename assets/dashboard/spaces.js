// Names spaces by their components, and lets the operator choose which one the map shows.
import { getSpaceNames } from './api.js';
import { formatCount } from './format.js';
import { byId, write } from './page.js';

/** @import { Overview, Player } from './types.js' */

const choice = byId('space', HTMLSelectElement);
const namesAtOnce = 200;

/** @type {Map<number, string>} The component of each space that has a player, or '' while it is being asked for. */
const components = new Map();
let gameHasSpaces = false;

/** @param {number} space */
export const nameOfSpace = (space) => `${components.get(space) || 'space'} ${space}`;

/** Asks for the names that are missing, and forgets those of spaces that have emptied. @param {Overview} overview */
export function noteSpaces({ spaces, players }) {
  gameHasSpaces = spaces;
  const inUse = new Set(players.map((player) => player.space));
  for (const space of components.keys()) if (!inUse.has(space)) components.delete(space);
  const unnamed = [...inUse].filter((space) => space && !components.has(space)).slice(0, namesAtOnce);
  if (unnamed.length === 0) return;
  for (const space of unnamed) components.set(space, '');
  getSpaceNames(unnamed).then(
    (names) => unnamed.forEach((space) => components.set(space, names[space] ?? '')),
    () => unnamed.forEach((space) => components.delete(space)));
}

/** Names a space that a save tells of. @param {number} space */
export const lookUpSpace = (space) => getSpaceNames([space]).then(
  (names) => (names[space] ? `${names[space]} ${space}` : `space ${space}, which has ended or is another world’s`),
  () => `space ${space}`);

/** In a game with spaces, space n is the slab of Z within 2^63 of n × 2^64. @param {string[]} position */
export function splitPosition(position) {
  const [x, y, z] = position.map(BigInt);
  const space = gameHasSpaces ? (z + 2n ** 63n) >> 64n : 0n;
  return { axes: [x, y, z - (space << 64n)].map(Number), space: Number(space) };
}

/**
 * Offers each space in which the search finds someone, and returns the one to show: that which
 * was chosen, for as long as it is on offer. So a search for a player also finds its space.
 * @param {Player[]} players
 * @param {Player[]} found
 */
export function chooseSpace(players, found) {
  /** @type {Map<number, number>} */
  const counts = new Map();
  for (const { position, space } of found) if (position) counts.set(space, (counts.get(space) ?? 0) + 1);
  if (counts.size === 0) counts.set(players.find((player) => player.position)?.space ?? 0, 0);
  const spaces = [...counts.keys()].sort((a, b) => a - b);

  // Options are kept, and not made anew, so that an update does not disturb the open list.
  for (const option of [...choice.options]) if (!counts.has(Number(option.value))) option.remove();
  spaces.forEach((space, i) => {
    if (choice.options[i]?.value !== String(space)) choice.add(new Option('', String(space)), i);
    write(choice.options[i], `${space ? nameOfSpace(space) : 'Main space'} (${formatCount(counts.get(space) ?? 0)})`);
  });
  choice.hidden = !players.some((player) => player.space);
  return Number(choice.value);
}
