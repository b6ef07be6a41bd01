// The few facts that the page needs about what the rules send. Lengths here are in metres.
import { counted } from '/sdk/page.js';
import { offset, spaceOf } from '/sdk/tickworld.js';

/** @import { Game, Position } from './bindings.js' */

/** @typedef {import('/sdk/tickworld.js').Client<Game>} Client */
/** @typedef {import('/sdk/tickworld.js').Entity<Game>} Entity */
/** @typedef {{x: number, y: number}} Point */
/** @typedef {Record<string, number>} Items */

export const itemKinds = ['gem', 'potion', 'blade'];

/**
 * @param {Position} position
 * @returns {Point}
 */
export function pointOf(position) {
  const { x, y } = offset({ x: 0n, y: 0n, z: 0n }, position);
  return { x: x / 1000, y: y / 1000 };
}

/**
 * Party members are seen in any space, so this is Infinity for what is not in the same one.
 * @param {Entity} a
 * @param {Entity} b
 */
export function distance(a, b) {
  if (a.nowhere || b.nowhere || spaceOf(a.position) !== spaceOf(b.position)) return Infinity;
  const { x, y } = offset(a.position, b.position);
  return Math.hypot(x, y) / 1000;
}

/**
 * The only party that a client is sent is its own.
 * @param {Client} client
 */
export const membersOf = (client) => [...client.entities.values()].find((e) => e.components.party)?.components.party?.members ?? [];

/** @param {number} player */
export const colorOf = (player) => `hsl(${(player * 137 + 70) % 360} 70% 58%)`;

/** @param {Items} items */
export const listed = (items) => itemKinds.filter((kind) => items[kind]).map((kind) => counted(items[kind], kind)).join(', ');
