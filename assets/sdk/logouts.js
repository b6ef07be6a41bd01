/** @import { WorldError } from './error.js' */

const byePatience = 8000; // ms; a server that is running answers a logout within five seconds

/** The requests to end a session that the server has yet to answer. */
export class Logouts {
  /** @type {Map<number, {resolve: (saved: boolean) => void, reject: (error: WorldError) => void, ownBye: boolean}>} By seq. */
  #waiting = new Map();

  /**
   * @param {number} seq
   * @param {boolean} ownBye It ends this connection, as a controller's request for its player does not.
   * @param {() => void} giveUp Called if that bye does not come.
   * @returns {Promise<boolean>} Whether the server confirmed the save.
   */
  expect(seq, ownBye, giveUp) {
    const timer = setTimeout(() => ownBye && this.#waiting.has(seq) && giveUp(), byePatience);
    return new Promise((resolve, reject) => this.#waiting.set(seq, { resolve, reject, ownBye })).finally(() => clearTimeout(timer));
  }

  /** The user has asked to leave, so a lost link is no reason to come back. */
  get expectsBye() {
    return [...this.#waiting.values()].some((request) => request.ownBye);
  }

  /**
   * @param {number} seq
   * @param {WorldError} cause
   * @returns {boolean} Whether that was one of these requests.
   */
  refused(seq, cause) {
    this.#waiting.get(seq)?.reject(cause);
    return this.#waiting.delete(seq);
  }

  /** Answers a controller's requests, for which the server sends no bye. */
  playerLeft() {
    for (const [seq, request] of this.#waiting) {
      if (!request.ownBye && this.#waiting.delete(seq)) request.resolve(false);
    }
  }

  /** @param {WorldError} cause */
  lost(cause) {
    for (const seq of this.#waiting.keys()) this.refused(seq, cause);
  }

  /** @param {boolean} saved */
  closed(saved) {
    for (const request of this.#waiting.values()) request.resolve(saved);
    this.#waiting.clear();
  }
}
