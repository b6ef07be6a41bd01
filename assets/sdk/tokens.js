import { StoredValue } from './storage.js';

/** @import { Hello } from './handshake.js' */
/** @import { WorldError } from './error.js' */

const voidsToken = new Set(['logout', 'kicked', 'save_and_disconnect', 'invalid_token', 'banned']);

/** Keeps the tokens for resume and rejoin. They are good in every world, so they are stored under the client's own address. */
export class Tokens {
  resume;
  rejoin;

  /**
   * @param {import('./storage.js').SafeStorage} storage
   * @param {string} url
   */
  constructor(storage, url) {
    this.resume = new StoredValue(storage, `tickworld token ${url}`);
    this.rejoin = new StoredValue(storage, `tickworld rejoin ${url}`);
  }

  /**
   * @param {{token: string, rejoinToken?: string}} message
   * @param {Hello} hello That of the link which it came on.
   */
  take({ token, rejoinToken }, hello) {
    // The rejoin token that this client has is kept only while it is sure to be this player's.
    const samePlayer = hello.token && [this.resume.value, this.rejoin.value].includes(hello.token);
    if (rejoinToken || !samePlayer) this.rejoin.set(rejoinToken);
    this.resume.set(token);
  }

  /**
   * Forgets those that an ending has voided.
   * @param {WorldError} cause
   * @param {Hello} hello
   */
  drop({ code, voidedBy }, { type, token }) {
    if (!voidsToken.has(code) || (code === 'logout' ? type === 'attach' : !token)) return;
    this.resume.set(undefined);
    if (code !== 'invalid_token' || type !== 'resume' || voidedBy) this.rejoin.set(undefined); // which outlasts a newer login
  }
}
