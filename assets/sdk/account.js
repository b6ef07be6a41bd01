import { WorldError } from './error.js';

/** @import { Hello } from './handshake.js' */
/** @import { Session } from './types.js' */

/** @typedef {{type: string, name?: string, newPassword?: string, jwt?: string}} Request */
/** @typedef {{request: Request, before: Session, resolve: () => void, reject: (error: WorldError) => void}} Change */

/**
 * Sees that every change to the account is settled once. If the link drops first, the next one tells the outcome:
 * the server answers a resume only once the change is over, and every change but a rename voids the token.
 */
export class AccountChanges {
  /** @type {Map<number, Change>} By seq. */
  #pending = new Map();
  /** @type {Change | undefined} One whose link was lost before the answer. */
  #lost;
  /** @type {WorldError | undefined} Why the resume failed, while the credentials of that change are being tried. */
  #voided;

  /**
   * @param {number} seq
   * @param {Request} request
   * @param {Session} before
   * @param {() => void} confirmed It runs at once, before any listener hears of the change.
   * @returns {Promise<void>}
   */
  expect(seq, request, before, confirmed) {
    return new Promise((resolve, reject) => this.#pending.set(seq, { request, before, resolve: () => resolve(confirmed()), reject }));
  }

  /** @param {number} seq */
  confirmed(seq) {
    this.#pending.get(seq)?.resolve();
    this.#pending.delete(seq);
  }

  /**
   * Reports whether a change was pending under that seq.
   * @param {number} seq
   * @param {WorldError} cause
   */
  refused(seq, cause) {
    this.#pending.get(seq)?.reject(cause);
    return this.#pending.delete(seq);
  }

  /** Keeps a change for the next link to settle. The server takes one at a time, so any others are given up. */
  suspend() {
    const [first, ...others] = this.#pending.values();
    this.#pending.clear();
    this.#lost ??= first;
    for (const { reject } of others) reject(unknown());
  }

  /**
   * Takes the refusal of a hello, and returns either what to try next or what to end with.
   * @param {WorldError} cause
   * @returns {Hello | WorldError}
   */
  recover(cause) {
    if (this.#voided) return cause.code === 'bad_credentials' ? this.#voided : cause;
    if (!this.#lost || cause.code !== 'invalid_token' || cause.banned) return cause;
    const { request: { type, name, newPassword, jwt }, before, resolve } = this.#lost;
    if (type === 'delete_account' ? cause.voidedBy === 'deletion' : type === 'logout_everywhere' && cause.voidedBy) {
      resolve();
      return new WorldError('logout', cause.message);
    }
    if (type !== 'claim' && type !== 'change_password') return cause;
    this.#voided = cause;
    return { type: 'login', create: false, name: type === 'claim' ? name : before.name, password: newPassword, jwt };
  }

  /**
   * Returns what to end with if the credentials of a lost change have turned out to be another player's.
   * @param {number} id
   */
  checkPlayer(id) {
    return id === this.#lost?.before.id ? undefined : this.#voided;
  }

  /**
   * Settles a lost change by the name in the next welcome, and reports whether it was made.
   * @param {string} name
   */
  welcomed(name) {
    const lost = this.#lost;
    if (!lost) return false;
    const made = Boolean(this.#voided) || (lost.request.type === 'rename' && name !== lost.before.name);
    if (made) lost.resolve();
    else lost.reject(new WorldError('reply_lost', 'the connection was lost before the change was made', { outcome: 'not_handled' }));
    this.#lost = this.#voided = undefined;
    return made;
  }

  abandon() {
    this.suspend();
    this.#lost?.reject(unknown());
    this.#lost = this.#voided = undefined;
  }
}

const unknown = () => new WorldError('reply_lost', 'the connection was lost, and the change may or may not have been made', { outcome: 'unknown' });
