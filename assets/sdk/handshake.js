import { Guests } from './guests.js';
import { Tokens } from './tokens.js';

/** @import { WorldError } from './error.js' */
/** @import { Options, PlayerStatus } from './types.js' */

/**
 * The first message on a link.
 * @typedef {object} Hello
 * @property {'login' | 'resume' | 'attach'} type
 * @property {string} [token] A resume token, or in a login a rejoin token.
 * @property {string} [name]
 * @property {string} [password]
 * @property {string} [jwt]
 * @property {string} [secret]
 * @property {string} [mode]
 * @property {boolean} [guest]
 * @property {boolean} [create]
 * @property {number} [generation]
 */

/** @typedef {(answer: WorldError | PlayerStatus) => boolean} TryNext Says whether an answer calls for the next way to enter. */

/** Decides which credentials open the next link, and keeps those that the server gives. */
export class Handshake {
  /**
   * After a login it is always a resume, even once the token is void: a password would evict whoever has logged in since.
   * @type {Hello}
   */
  hello = { type: 'resume' };
  tokens;
  guests;
  /** @type {{hellos: Hello[], when: TryNext} | undefined} The ways to enter that are left. */
  #fallback;

  /**
   * @param {Options & {url: string}} options
   * @param {import('./storage.js').SafeStorage} storage
   */
  constructor(options, storage) {
    this.tokens = new Tokens(storage, options.url);
    this.guests = new Guests(options);
  }

  /**
   * @param {Hello[]} ways To be tried in order.
   * @param {TryNext} [when]
   */
  begin([hello, ...hellos], when) {
    this.hello = hello;
    this.#fallback = when && { hellos, when };
  }

  /** The hello as it is sent. A login that has no rejoin token asks for one. */
  get message() {
    const { type, token } = this.hello;
    return type === 'login' && !token ? { ...this.hello, rejoin: true } : this.hello;
  }

  /**
   * Goes on to the next way to enter if the answer calls for that, and reports whether it did.
   * @param {WorldError | PlayerStatus} answer
   */
  tryNext(answer) {
    const hello = this.#fallback?.when(answer) && this.#fallback.hellos.shift();
    if (hello) this.hello = hello;
    return Boolean(hello);
  }

  /** @param {string} [secret] That of a guest whom the hello has made but not let in. The same hello would make another. */
  keepNewGuest(secret) {
    if (!secret) return;
    this.guests.use(secret, true);
    this.hello = { type: 'login', secret };
  }

  /** @param {{token: string, rejoinToken?: string, guest?: boolean, secret?: string}} welcome */
  welcomed(welcome) {
    if (welcome.secret) this.guests.use(welcome.secret, true);
    else if (welcome.guest && this.hello.secret) this.guests.use(this.hello.secret, false);
    this.#takeTokens(welcome);
    this.#fallback = undefined;
  }

  /** @param {number} generation Of the account. The next attach names it, so that it cannot come back after a logout everywhere. */
  attached(generation) {
    this.hello = { ...this.hello, generation };
    this.#fallback = undefined;
  }

  /** @param {{name: string, token?: string, rejoinToken?: string}} account */
  accountChanged({ name, token, rejoinToken }) {
    if (token) this.#takeTokens({ token, rejoinToken });
    if (this.hello.name) this.hello = { ...this.hello, name }; // an attach is sent again as it stands
  }

  /**
   * Forgets the credentials of this hello, and any tokens that the cause has voided.
   * @param {WorldError} cause
   * @param {Hello} [next] What to try in its place.
   */
  failed(cause, next = { type: this.hello.type }) {
    this.tokens.drop(cause, this.hello);
    this.begin([next]);
  }

  /** @param {{token: string, rejoinToken?: string}} message */
  #takeTokens(message) {
    this.tokens.take(message, this.hello);
    this.hello = { type: 'resume', token: message.token };
  }
}
