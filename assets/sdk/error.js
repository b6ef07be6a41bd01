/**
 * @typedef {object} Details
 * @property {boolean} [banned]
 * @property {number} [until]
 * @property {number} [retryAfter]
 * @property {string} [world]
 * @property {'kick' | 'deletion'} [voidedBy]
 * @property {'not_handled' | 'unknown'} [outcome]
 */

/** A refusal or a goodbye from the server, or a failure of the link to it. */
export class WorldError extends Error {
  name = 'WorldError';

  /**
   * @param {string} code
   * @param {string} [message]
   * @param {Details} [details]
   */
  constructor(code, message, { banned = false, until, retryAfter = 0, world, voidedBy, outcome } = {}) {
    super(message || code);
    /** The code of the server's error or bye, or else unreachable, bad_address, bad_update, offline, reply_lost or closed. */
    this.code = code;
    /** Whether a ban is the cause, of a refused login or of a kick. */
    this.banned = banned;
    /** When that ban ends, in Unix milliseconds, if it does. */
    this.until = until;
    /** Milliseconds after which the same request may work, or 0. With held, that is when the hold ends. */
    this.retryAfter = retryAfter;
    /** With moved and world_down, the name of the player's world. */
    this.world = world;
    /** With invalid_token, what happened while the client was away, if the server can tell. The message is then the reason. */
    this.voidedBy = voidedBy;
    /** With reply_lost, what became of the change to the account. */
    this.outcome = outcome;
    /** Whether the name is missing, invalid or taken. After a login by JWT, ask the player for one, and log in with both. */
    this.needsName = ['empty_name', 'invalid_name', 'name_taken'].includes(code);
  }
}
