import { AccountChanges } from './account.js';
import { Backoff } from './backoff.js';
import { Codec } from './codec.js';
import { Emitter } from './emitter.js';
import { WorldError } from './error.js';
import { Guests } from './guests.js';
import { Input } from './input.js';
import { Link } from './link.js';
import { Logouts } from './logouts.js';
import { Mirror } from './mirror.js';
import { Release } from './release.js';
import { Route } from './route.js';
import { Runs } from './runs.js';
import { SafeStorage } from './storage.js';
import { Tokens } from './tokens.js';

/** @import { Address } from './link.js' */
/** @import { Options, PlayerStatus, Session, State, StateChange, WentBack } from './types.js' */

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

const maxEvictions = 5;
/** The server is there and has said to wait, so however long that takes, it is no failure. */
const waits = new Set(['maintenance', 'world_full', 'world_down']);

/** Gets a client in and keeps it there, over as many links as that takes. */
export class Connection {
  emitter = new Emitter();
  mirror = new Mirror(this.emitter);
  input = new Input();
  /** @type {State} */
  state = 'closed';
  doubtful = false;
  /** @type {Session | undefined} */
  session;
  /** @type {PlayerStatus | undefined} */
  playerStatus;
  tokens;
  release;
  guests;

  #options;
  #backoff;
  #route;
  #shapes;
  #changes = new AccountChanges();
  #runs;
  /** @type {WentBack | undefined} It is told once the new view is here. */
  #wentBack;
  #heartbeat = { heartbeatTimeout: 15_000, staleAfter: 30_000 };
  /** @type {Link | undefined} */
  #link;
  /**
   * What opens the next link. After a login it is always a resume, even once the token
   * is void: a password would evict whoever has logged in since.
   * @type {Hello}
   */
  #hello = { type: 'resume' };
  /** @type {{hellos: Hello[], when: TryNext} | undefined} The ways to enter that are left. */
  #next;
  #stops = 0;
  /** Since the client was last told to enter, a server has had it wait or go elsewhere. */
  #invited = false;
  /** @type {string | undefined} The world that the game was last told of. */
  #world;
  /** The server has let this link in, and the view that follows is not yet here. */
  #awaitingView = false;
  /** Resumes in a row that took the session from a connection other than our last. */
  #evictions = 0;
  /** @type {{resolve: (session: Session) => void, reject: (error: WorldError) => void} | undefined} */
  #entering;
  #logouts = new Logouts();

  /**
   * @param {Options & Address} options
   * @param {import('./shapes.js').Shapes} [shapes]
   */
  constructor(options, shapes) {
    this.#options = options;
    this.#backoff = new Backoff(options);
    this.#route = new Route(options.url);
    this.#shapes = shapes;
    this.guests = new Guests(options);
    const storage = new SafeStorage(options.storage);
    this.#runs = new Runs(storage, options.url);
    this.release = new Release(this.emitter, shapes?.digests);
    this.tokens = new Tokens(storage, options.url);
  }

  /**
   * @param {Hello[]} ways To be tried in order.
   * @param {TryNext} [when]
   * @returns {Promise<Session>}
   */
  enter([hello, ...hellos], when) {
    this.#stop(new WorldError('closed', 'the client began another login'));
    this.#hello = hello;
    this.#next = when && { hellos, when };
    this.#evictions = 0;
    this.#invited = false;
    this.#backoff.reset();
    this.#route.reset();
    return new Promise((resolve, reject) => {
      this.#dial();
      this.#entering = { resolve, reject };
      this.#announce({ state: 'connecting' });
    });
  }

  /** @param {boolean} create */
  async enterAsGuest(create) {
    const stops = this.#stops;
    if (this.guests.cookieURL) await this.guests.restore();
    if (stops !== this.#stops) throw new WorldError('closed', 'the client was closed, or began another login');
    const ways = [...this.guests.secrets.map((secret) => ({ secret })), ...(create ? [{ guest: true }] : [])];
    if (ways.length === 0) throw new WorldError('unknown_guest', 'this device has no guest');
    return this.enter(ways.map((way) => ({ ...way, type: 'login' })), (answer) => answer instanceof WorldError && answer.code === 'unknown_guest');
  }

  /**
   * Asks the server to end the session, and resolves to whether it confirmed the save.
   * @param {{type: 'logout' | 'save_and_disconnect', reason?: string}} request
   * @returns {Promise<boolean>}
   */
  leave(request) {
    const ownBye = request.type === 'logout' || this.session?.mode === 'player';
    return this.#logouts.expect(this.input.send(request), ownBye, () => this.close(new WorldError('logout', 'the server did not answer')));
  }

  /**
   * Asks the server to change the account. A guest's secret is its proof.
   * @param {import('./account.js').Request & {password?: string}} request
   */
  async change(request) {
    if (this.state !== 'online' || !this.session) throw new WorldError('offline', 'the client is not connected');
    const secret = this.session.guest ? this.guests.secrets[0] : undefined;
    return this.#changes.expect(this.input.send({ secret, rejoin: true, ...request }), request, { ...this.session }, () => {
      if (secret && request.type !== 'logout_everywhere') this.guests.forget(secret);
    });
  }

  /**
   * @param {WorldError} cause
   * @param {boolean} [saved]
   */
  close(cause, saved = false) {
    this.tokens.drop(cause, this.#hello);
    this.#hello = { type: this.#hello.type }; // with no password
    this.#stop(cause, saved);
    if (saved || cause.code === 'logout') this.#runs.forget();
    if (this.state !== 'closed') this.#announce({ state: 'closed', cause });
  }

  #dial() {
    let heard = false;
    this.#link = new Link({ ...this.#options, url: this.#route.url }, this.#heartbeat, {
      codec: new Codec(this.#shapes),
      opened: () => {
        if (this.input.prediction) this.#link?.ping(); // so that the link's delay is known by the time it is let in
        const { type, token } = this.#hello;
        this.#link?.send(type === 'login' && !token ? { ...this.#hello, rejoin: true } : this.#hello);
      },
      // No updates are due to an attached client whose player is away.
      doubted: (doubtful) => this.#setDoubtful(doubtful && this.state === 'online' && this.playerStatus?.inGame !== false),
      received: (message) => {
        heard = true;
        this.#receive(message);
      },
      lost: (cause) => {
        if (!heard) this.#route.failed();
        // A first login fails at once, since a wrong address is likelier than a passing fault.
        const established = !this.#entering || this.#hello.type === 'resume' || this.#invited;
        if (established && ['unreachable', 'bad_update'].includes(cause.code)) this.#retry(cause);
        else this.close(cause);
      },
    });
  }

  /** @param {any} message */
  #receive(message) {
    switch (message.type) {
      case 'welcome':
        return this.#welcomed(message);
      case 'queued':
        return this.#queued(message);
      case 'attached':
        if (this.#tryNext(message)) return;
        this.#hello = { ...this.#hello, generation: message.generation }; // so that it cannot come back after a logout everywhere
        this.#admit(message);
        return this.#takeStatus(message);
      case 'account':
        return this.#takeAccount(message);
      case 'player_status':
        return this.#takeStatus(message);
      case 'update':
        return this.#update(message);
      case 'durable':
        return this.input.unconfirmed.confirm(message.tick);
      case 'restart':
        return this.release.announce(message);
      case 'stopped':
        return this.input.walkOn();
      case 'pong':
        return this.input.prediction?.ponged(message);
      case 'error':
        return this.#refused(message);
      case 'bye':
        return this.#bye(message);
    }
  }

  /** @param {any} message */
  #welcomed(message) {
    const stranger = this.#changes.checkPlayer(message.id);
    if (stranger) return this.close(stranger);
    const changed = this.#changes.welcomed(message.name);
    if (message.secret) this.guests.use(message.secret, true);
    else if (message.guest && this.#hello.secret) this.guests.use(this.#hello.secret, false);
    this.#takeTokens(message);
    this.#evictions = message.resumed && !this.input.wasOnLastLink(message.lastSeq) ? this.#evictions + 1 : 0;
    this.#admit(message);
    if (changed && this.session) this.emitter.emit('account', this.session);
  }

  /** @param {{place: number, waiting: number, heartbeatTimeout: number, secret?: string}} message */
  #queued({ place, waiting, heartbeatTimeout, secret }) {
    this.#keepNewGuest(secret);
    this.#invited = true;
    this.#route.arrived();
    this.#backoff.reset();
    this.#link?.startHeartbeat({ ...this.#heartbeat, heartbeatTimeout });
    this.#announce({ state: this.#seeking, queue: { place, waiting } });
  }

  /** @param {any} message */
  #bye(message) {
    if (message.saved) this.input.unconfirmed.confirm(Infinity);
    const cause = new WorldError(message.code, message.message, message);
    if (!message.reconnect) return this.close(cause, message.saved);
    if (message.address) this.input.leaveWorld();
    this.#retry(cause, message);
  }

  /** @param {any} message */
  #admit(message) {
    const { id, name, mode = 'player', guest = Boolean(this.#hello.secret), created = false, resumed = false, otherControllers = 0, tickRate, speed, viewRadius, flying = false } = message;
    this.session = { id, name, world: message.run?.world, mode, guest, roles: [], created, resumed, otherControllers, tickRate, speed, viewRadius, flying, build: message.build, serverStarted: message.run?.began };
    this.playerStatus = this.#next = undefined;
    this.#route.arrived();
    this.mirror.player = id;
    this.mirror.interpolation.tickRate = tickRate;
    this.#heartbeat = { heartbeatTimeout: message.heartbeatTimeout, staleAfter: message.staleAfter };
    this.#link?.startHeartbeat(this.#heartbeat);
    this.#awaitingView = true;
    this.#wentBack = this.#runs.enter(message) ?? this.#wentBack;
    this.release.enter(message);
    if (!this.#link) return;
    this.input.prediction?.open(this.session);
    this.input.open(this.#link, message);
  }

  // Being online waits for the view, so that whoever awaited the login can read the world at once.
  #goOnline() {
    if (!this.#awaitingView || !this.session) return;
    this.#awaitingView = false;
    this.#backoff.reset();
    this.#entering?.resolve(this.session);
    this.#entering = undefined;
    const [left, { world }] = [this.#world, this.session];
    this.#world = world;
    this.#announce({ state: 'online' });
    if (left !== undefined && left !== world) this.emitter.emit('world', world);
    if (this.#wentBack) this.emitter.emit('wentBack', this.#wentBack);
    this.#wentBack = undefined;
    this.release.online();
  }

  /** @param {import('./mirror.js').Update} update */
  #update(update) {
    this.mirror.apply(update);
    this.#runs.saw(update);
    this.input.prediction?.updated(update, this.mirror.entities.get(this.mirror.player));
    for (const { seq, ...reply } of update.replies ?? []) this.input.settle(seq, { ...reply, outcome: 'handled' }, update.tick);
    this.#goOnline();
    this.emitter.emit('update', update.tick);
  }

  /** @param {{seq?: number, name: string, guest: boolean, roles: string[], token?: string, rejoinToken?: string}} message */
  #takeAccount({ seq, name, guest, roles, token, rejoinToken }) {
    if (!this.session) return;
    if (seq !== undefined) this.#changes.confirmed(seq);
    if (token) this.#takeTokens({ token, rejoinToken });
    if (this.#hello.name) this.#hello = { ...this.#hello, name }; // an attach is sent again as it stands
    this.emitter.emit('account', Object.assign(this.session, { name, guest, roles }));
  }

  /** @param {PlayerStatus} message */
  #takeStatus({ status, inGame, controllers, observers }) {
    const playerStatus = { status, inGame, controllers, observers };
    this.playerStatus = playerStatus;
    if (!inGame) {
      this.mirror.clear();
      this.#goOnline();
    }
    if (status === 'dead') this.#logouts.playerLeft();
    this.emitter.emit('playerStatus', playerStatus);
  }

  /** @param {any} error */
  #refused(error) {
    const { code, message, seq } = error;
    const cause = new WorldError(code, message, error);
    if (this.#changes.refused(seq, cause)) return;
    if (this.state !== 'online' && !this.#awaitingView) {
      this.#turnedAway(cause, error);
    } else if (!this.#logouts.refused(seq, cause) && !this.input.settle(seq, { ok: false, outcome: 'not_handled', code, message })) {
      this.input.prediction?.refused(seq);
      this.emitter.emit('refused', cause);
    }
  }

  /**
   * Takes the refusal of a hello.
   * @param {WorldError} cause
   * @param {{secret?: string, world: string, address?: string}} error
   */
  #turnedAway(cause, error) {
    this.#keepNewGuest(error.secret);
    if (cause.retryAfter || error.address) {
      this.#invited = true;
      return this.#retry(cause, error);
    }
    if (this.#tryNext(cause)) return;
    const next = this.#changes.recover(cause);
    if (next instanceof WorldError) return this.close(next);
    this.tokens.drop(cause, this.#hello);
    this.#redial(next);
  }

  /** @param {string} [secret] That of a guest whom the hello has made but not let in. The same hello would make another. */
  #keepNewGuest(secret) {
    if (!secret) return;
    this.guests.use(secret, true);
    this.#hello = { type: 'login', secret };
  }

  /** @param {WorldError | PlayerStatus} answer */
  #tryNext(answer) {
    const hello = this.#next?.when(answer) && this.#next.hellos.shift();
    if (hello) this.#redial(hello);
    return Boolean(hello);
  }

  /** @param {Hello} hello */
  #redial(hello) {
    this.#hangUp();
    this.#hello = hello;
    this.#dial();
  }

  /**
   * @param {WorldError} cause
   * @param {{world: string, address?: string}} [destination] Where to, if the server has said.
   */
  #retry(cause, { world, address } = { world: '' }) {
    if (this.#logouts.expectsBye) return this.close(new WorldError('logout', cause.message));
    // Two clients with one token would take turns for ever if neither heard that it was replaced.
    if (this.#evictions >= maxEvictions) return this.close(new WorldError('replaced', 'another client keeps resuming this player'));
    this.#logouts.lost(cause);
    this.#hangUp();
    if (cause.code === 'shutdown') this.#backoff.expectRestart();
    if (waits.has(cause.code)) this.#backoff.reset();
    if (cause.code !== 'moved') address = undefined; // a world that is down is waited for here
    const unsafe = address && this.#route.follow(world, address);
    if (unsafe) return this.close(unsafe);
    const atOnce = address && !this.#route.circling;
    if (atOnce) this.#dial();
    const retryIn = atOnce ? 0 : this.#backoff.schedule(() => this.#dial(), cause.retryAfter);
    if (retryIn === undefined) this.close(cause);
    else this.#announce({ state: this.#seeking, cause, retryIn });
  }

  /** @returns {State} That of a client which is on its way in. */
  get #seeking() {
    return this.#entering ? 'connecting' : 'reconnecting';
  }

  #hangUp() {
    this.#runs.suspend();
    this.#link?.close();
    this.#link = undefined;
    this.#awaitingView = false;
    this.input.suspend();
    this.#changes.suspend();
    this.#backoff.cancel();
  }

  /** @param {boolean} doubtful */
  #setDoubtful(doubtful) {
    if (doubtful === this.doubtful) return;
    this.doubtful = doubtful;
    this.emitter.emit('doubtful', doubtful);
  }

  /**
   * @param {WorldError} cause
   * @param {boolean} [saved]
   */
  #stop(cause, saved = false) {
    this.#stops++;
    this.#next = undefined;
    this.#hangUp();
    this.input.close();
    this.#changes.abandon();
    this.#entering?.reject(cause);
    this.#entering = undefined;
    this.#logouts.closed(saved);
  }

  /** @param {StateChange} change */
  #announce(change) {
    this.state = change.state;
    this.#setDoubtful(false);
    this.emitter.emit('state', change);
  }

  /** @param {{token: string, rejoinToken?: string}} message */
  #takeTokens(message) {
    this.tokens.take(message, this.#hello);
    this.#hello = { type: 'resume', token: message.token };
  }
}
