// The Tickworld SDK. What this module exports is its whole API; docs/reference/javascript.md describes it.
export { Client } from './client.js';
export { WorldError } from './error.js';
export { heightOf, offset, parsePosition, spaceOf } from './position.js';
export { slide, Walls, wallsAt } from './tiles.js';

/**
 * @template {import('./types.js').Game} [G=any]
 * @typedef {import('./types.js').Callbacks<G>} Callbacks
 */
/**
 * @template {import('./types.js').Game} [G=any]
 * @typedef {import('./types.js').Entity<G>} Entity
 */
/**
 * @template {import('./types.js').Game} [G=any]
 * @typedef {import('./types.js').Options<G>} Options
 */
/**
 * @template A
 * @typedef {import('./types.js').CommandParameters<A>} CommandParameters
 */
/**
 * @template [R=any]
 * @typedef {import('./types.js').Reply<R>} Reply
 */
/** @typedef {import('./types.js').Credentials} Credentials */
/** @typedef {import('./types.js').Offset} Offset */
/** @typedef {import('./types.js').PlayerStatus} PlayerStatus */
/** @typedef {import('./types.js').Position} Position */
/** @typedef {import('./types.js').Proof} Proof */
/** @typedef {import('./types.js').Session} Session */
/** @typedef {import('./types.js').State} State */
/** @typedef {import('./types.js').StateChange} StateChange */
/** @typedef {import('./types.js').StepRule} StepRule */
