// What the rules send, and the few facts about it that the page needs. Lengths here are in metres.
import { offset } from '/sdk/tickworld.js';

/** @import { Entity, Position } from '/sdk/tickworld.js' */

/** @typedef {{x: number, y: number}} Point */
/** @typedef {{x: number, y: number, width: number, height: number}} Box */
/** @typedef {{field: Box, camp: Box, walls: Box[]}} Terrain */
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
 * @param {Entity} a
 * @param {Entity} b
 */
export function distance(a, b) {
  const { x, y } = offset(a.position, b.position);
  return Math.hypot(x, y) / 1000;
}

/**
 * @param {string} kind
 * @param {number} [count]
 */
export const counted = (kind, count = 0) => `${count} ${kind}${count === 1 ? '' : 's'}`;
