import { WorldError } from './error.js';

const maxHops = 4;
const loopback = /^(localhost|.*\.localhost|127(\.\d+){3}|\[::1\])$/;

/** Knows where the player's world is. That is the client's own address, until a server names another. */
export class Route {
  /** Where the next link goes. */
  url;
  #home;
  #away;
  #hops = 0;

  /** @param {string} home */
  constructor(home) {
    this.url = this.#home = this.#away = home;
  }

  reset() {
    this.url = this.#away = this.#home;
    this.#hops = 0;
  }

  /**
   * Turns to another world, or returns why credentials cannot be sent there.
   * @param {string} world
   * @param {string} address That of its page.
   */
  follow(world, address) {
    const [from, to] = [new URL(this.url), /^https?:\/\//.test(address) && new URL(address)];
    const refuse = (/** @type {string} */ fault) => new WorldError('bad_address', `the address of ${world}, ${address}, ${fault}: its operator must set --advertise`);
    if (!to) return refuse('is no http or https URL');
    if (from.protocol === 'wss:' && to.protocol === 'http:') return refuse('is not encrypted');
    if (loopback.test(to.hostname) && !loopback.test(from.hostname)) return refuse('works only on the server itself');
    this.url = `${to.origin.replace('http', 'ws')}${to.pathname.replace(/\/$/, '')}/ws`;
    if (this.url !== this.#home) this.#away = this.url; // if home turns out to be down, the world that was left can still be asked
    this.#hops++;
    return undefined;
  }

  /** Whether there have been too many redirects in a row to follow another at once. */
  get circling() {
    return this.#hops > maxHops;
  }

  /** Notes that the address did not answer. The first world knows if the other is down or has moved, but may be down itself. */
  failed() {
    this.url = this.url === this.#home ? this.#away : this.#home;
  }

  /** Notes that the address is the right one. */
  arrived() {
    this.#away = this.url;
    this.#hops = 0;
  }
}
