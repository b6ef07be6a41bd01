import { Connection } from './connection.js';
import { WorldError } from './error.js';
import { Prediction } from './prediction.js';
import { Shapes } from './shapes.js';
import { slide } from './tiles.js';

/** @import { Callbacks, CommandParameters, Credentials, Entity, Game, Options, PlayerStatus, Position, Proof, Reply, Restart, Session, State } from './types.js' */

/**
 * A player's connection to a world, and a live copy of what the player sees. It reconnects by itself.
 * @template {Game} [G=any]
 */
export class Client {
  #connection;
  /** @readonly The address that it was made with. It follows its player to other worlds by itself. */
  url;
  #shapes;
  #unanswered = 0;

  /** @param {Options<G>} [options] */
  constructor(options = {}) {
    const { url = globalThis.location?.origin.replace(/^http/, 'ws').concat('/ws'), codec = 'binary', WebSocket = globalThis.WebSocket } = options;
    if (!/^wss?:\/\//.test(url)) throw new TypeError(`The url option must be like ws://127.0.0.1:7780/ws, not ${url}.`);
    if (codec !== 'binary' && codec !== 'json') throw new TypeError(`The codec option must be binary or json, not ${codec}.`);
    if (!WebSocket) {
      throw new TypeError('There is no global WebSocket. Use Node 22 or later, run Node 20 with --experimental-websocket, or pass a WebSocket option.');
    }
    const rule = options.predict === true ? slide : options.predict;
    if (rule && typeof rule !== 'function') throw new TypeError(`The predict option must be true, false or a function, not ${rule}.`);
    this.url = url;
    this.#shapes = options.bindings && new Shapes(options.bindings.shapes);
    this.#connection = new Connection({ ...options, url, codec, WebSocket }, this.#shapes);
    const { input, emitter } = this.#connection;
    if (rule) input.prediction = new Prediction((from, step) => rule(this, from, step), (move) => input.send(move), emitter);
  }

  /**
   * Enters the world as the player, replacing any other client that has it. Like the other ways in,
   * it resolves once the view has arrived, and rejects with a WorldError.
   * @param {Credentials & {create?: boolean, askFirst?: boolean}} credentials With create false, an unknown name is refused.
   * With askFirst, one that could become an account is refused as unknown_name, so that the player can be asked.
   * @returns {Promise<Session>}
   */
  login(credentials) {
    return this.#connection.enter([{ ...credentials, type: 'login' }]);
  }

  /**
   * Enters the world as the guest whose secret this device keeps, or as a new one if the server knows none.
   * @param {{create?: boolean}} [options] With create false, it rejects with unknown_guest where it would make one.
   * @returns {Promise<Session>}
   */
  guest({ create = true } = {}) {
    return this.#connection.enterAsGuest(create);
  }

  /**
   * Says whether this device has had a guest. Unlike guestSecret, it also finds one whose storage the browser has evicted.
   * @returns {Promise<boolean>}
   */
  async hasGuest() {
    await this.#connection.handshake.guests.restore();
    return this.guestSecret !== undefined;
  }

  /**
   * Enters the world with the token of an earlier login.
   * @param {string} [token] This client's own by default.
   * @returns {Promise<Session>}
   */
  async resume(token = this.token) {
    if (!token) throw new WorldError('invalid_token', 'there is no token to resume with');
    return this.#connection.enter([{ type: 'resume', token }]);
  }

  /**
   * Takes the player back after another login has replaced this client's, with no password. Call it only when
   * the user asks, since it replaces whoever is playing. After any logout it rejects with invalid_token.
   * @returns {Promise<Session>}
   */
  async rejoin() {
    const token = this.#connection.handshake.tokens.rejoin.value;
    if (!token) throw new WorldError('invalid_token', 'there is no token to rejoin with');
    return this.#connection.enter([{ type: 'login', token }]);
  }

  /**
   * Controls or observes a player, and displaces nobody.
   * @param {Credentials & {mode?: 'control' | 'observe'}} credentials
   * @returns {Promise<Session>}
   */
  attach(credentials) {
    return this.#connection.enter([{ ...credentials, type: 'attach' }]);
  }

  /**
   * Attaches if the player is active, and logs in if it is stale, dead or new. An observer always
   * attaches. The choice is made once: a reconnection never turns a controller into the player.
   * @param {Credentials & {mode?: 'control' | 'observe', create?: boolean}} credentials
   * @returns {Promise<Session>}
   */
  auto({ mode = 'control', create, ...credentials }) {
    return this.#connection.enter([{ ...credentials, type: 'attach', mode }, { ...credentials, create, type: 'login' }], (answer) => {
      return mode === 'control' && (answer instanceof WorldError ? answer.code === 'bad_credentials' : answer.status !== 'active');
    });
  }

  /**
   * Keeps walking in a direction, across reconnections too. Zero stops; longer than 1 is cut to 1.
   * It may be called on every frame: only the latest direction of each tick is sent.
   * @param {number} x
   * @param {number} y
   * @param {number} [z] It counts only if the server has --flying.
   */
  move(x, y, z = 0) {
    if (![x, y, z].every(Number.isFinite)) throw new TypeError(`A direction is finite numbers, not ${x}, ${y}, ${z}.`);
    this.#connection.input.move([x, y, z]);
  }

  /**
   * Sends one of the game's commands, once at most. When the promise resolves, the view shows its effects.
   * A refusal or a lost connection resolves it too, with ok false.
   * @template {keyof G['commands'] & string} N
   * @param {N} name
   * @param {CommandParameters<G['commands'][N]['args']>} rest
   * @returns {Promise<Reply<G['commands'][N]['reply']> & ({ok: true, result: G['commands'][N]['reply']} | {ok: false})>}
   */
  command(name, ...rest) {
    const [args = {}, { durable = false } = {}] = rest;
    const { input, emitter, replica: { mirror, release } } = this.#connection;
    const shapes = this.#shapes;
    const fields = { name, args: shapes ? shapes.writeArgs(name, args) : args, seen: mirror.interpolation.seen(performance.now()), shape: release.shapeOf(name) };
    this.#unanswered++;
    return /** @type {Promise<any>} */ (input.command(fields, durable).finally(() => this.#unanswered--).then((answer) => {
      const reply = shapes ? shapes.readReply(name, answer) : answer;
      emitter.emit('reply', name, reply);
      return reply;
    }));
  }

  /**
   * Leaves the world, or detaches, and closes the client. It rejects with held if the game keeps the player.
   * @returns {Promise<boolean>} Whether the server confirmed, within eight seconds, that the player is saved.
   */
  async logout() {
    if (this.state === 'online') return this.#connection.leave({ type: 'logout' });
    this.#connection.close(new WorldError('logout'));
    return false;
  }

  /**
   * Has the player saved and its session ended; its client stays away. A controller stays attached.
   * @param {string} [reason] Shown to the player's client.
   * @returns {Promise<void>}
   */
  async saveAndDisconnect(reason) {
    if (this.state !== 'online') throw new WorldError('offline', 'the client is not connected');
    if (this.playerStatus?.status === 'dead') throw new WorldError('player_offline', 'the player is not connected');
    await this.#connection.leave({ type: 'save_and_disconnect', reason });
  }

  /**
   * Makes a guest an ordinary account. It keeps its id and its save, and plays on. Like the other
   * changes to an account, it resolves once the change is durable, and rejects with a WorldError.
   * If the link drops, it waits for the next one to tell the outcome.
   * @param {{name: string, password?: string} | {jwt: string, name?: string}} credentials Those that it is to have.
   * @returns {Promise<void>}
   */
  claim(credentials) {
    const { name, password, jwt } = /** @type {Record<string, string>} */ (credentials);
    return this.#connection.change({ type: 'claim', name, newPassword: password, jwt });
  }

  /**
   * Ends all that was let in with the old password, but for this client.
   * @param {string} current
   * @param {string} next
   * @returns {Promise<void>}
   */
  changePassword(current, next) {
    return this.#connection.change({ type: 'change_password', password: current, newPassword: next });
  }

  /**
   * Changes the player's name, if the server allows that.
   * @param {string} name
   * @param {Proof} [proof]
   * @returns {Promise<void>}
   */
  rename(name, proof) {
    return this.#connection.change({ ...proof, type: 'rename', name });
  }

  /**
   * Voids the player's token and ends all its connections. This client closes soon after.
   * @param {Proof} [proof]
   * @returns {Promise<void>}
   */
  logoutEverywhere(proof) {
    return this.#connection.change({ ...proof, type: 'logout_everywhere' });
  }

  /**
   * Deletes the account and its save, for good. This client closes soon after.
   * @param {Proof} [proof]
   * @returns {Promise<void>}
   */
  deleteAccount(proof) {
    return this.#connection.change({ ...proof, type: 'delete_account' });
  }

  /** Drops the connection and keeps the token, as closing a tab would. */
  close() {
    this.#connection.close(new WorldError('closed', 'the client was closed'));
  }

  /**
   * Listens to the client.
   * @template {keyof Callbacks} T
   * @param {T} type
   * @param {Callbacks<G>[T]} listener
   * @returns {() => void} A function that stops listening.
   */
  on(type, listener) {
    return this.#connection.emitter.on(type, listener);
  }

  /**
   * Listens to one of the game's events.
   * @template {keyof G['events'] & string} N
   * @param {N} name
   * @param {(data: G['events'][N]) => void} listener
   * @returns {() => void} A function that stops listening.
   */
  onEvent(name, listener) {
    return this.on('event', (event, data) => event === name && listener(/** @type {any} */ (data)));
  }

  /**
   * Returns where to draw an entity: on its path, a tick and the link's jitter behind the latest update.
   * With the predict option, the player itself is ahead of it.
   * @param {Entity} entity
   * @param {number} [time] By performance.now. Use one time for a whole frame.
   * @returns {Position}
   */
  interpolate(entity, time = performance.now()) {
    const { input, replica: { mirror } } = this.#connection;
    const past = mirror.interpolation.at(entity, time); // which also notes the moment that the screen shows
    return (entity === this.me && input.prediction?.at(time)) || past;
  }

  /** @returns {State} */
  get state() {
    return this.#connection.state;
  }

  /** @returns {boolean} The client is online, but has heard nothing for two seconds. The view is old, and the server may have stopped the player. */
  get doubtful() {
    return this.#connection.doubtful;
  }

  /** @returns {number} How many commands have yet to resolve. */
  get unanswered() {
    return this.#unanswered;
  }

  /** @returns {Restart | undefined} One that an operator has announced. */
  get restart() {
    return this.#connection.replica.release.restart;
  }

  /** @returns {Session | undefined} What the server said when it last let this client in. */
  get session() {
    return this.#connection.replica.session;
  }

  /** @returns {PlayerStatus | undefined} Only for an attached client. */
  get playerStatus() {
    return this.#connection.replica.playerStatus;
  }

  /** @returns {string | undefined} The resume token, which is as secret as a password. */
  get token() {
    return this.#connection.handshake.tokens.resume.value;
  }

  /** @returns {boolean} Whether the client has a token for rejoin. Only the server knows whether it is still good. */
  get canRejoin() {
    return this.#connection.handshake.tokens.rejoin.value !== undefined;
  }

  /** @returns {string | undefined} That of this device's guest. Another world takes it too, as login({secret}). */
  get guestSecret() {
    return this.#connection.handshake.guests.secrets[0];
  }

  /** @returns {number} The tick of the latest update. */
  get tick() {
    return this.#connection.replica.mirror.tick;
  }

  /** @returns {ReadonlyMap<number, Entity<G>>} All that is in view, by id, the player included. */
  get entities() {
    return this.#connection.replica.mirror.entities;
  }

  /** @returns {Entity<G> | undefined} The player's own entity. */
  get me() {
    return this.session && this.entities.get(this.session.id);
  }

  /** @returns {Entity<G> | undefined} The space that the player is in, with its shared components. The main one has no entity. */
  get space() {
    return this.#connection.replica.mirror.space;
  }

  /** @returns {Readonly<Partial<G['resources']>>} The game's public world-wide values, by name. */
  get resources() {
    return /** @type {any} */ (this.#connection.replica.mirror.resources);
  }
}
