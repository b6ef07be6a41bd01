import { AccountChanges } from './account.js';
import { Dialer } from './dialer.js';
import { Emitter } from './emitter.js';
import { WorldError } from './error.js';
import { Handshake } from './handshake.js';
import { Input } from './input.js';
import { Logouts } from './logouts.js';
import { Replica } from './replica.js';
import { SafeStorage } from './storage.js';

/** @import { Hello, TryNext } from './handshake.js' */
/** @import { Options, PlayerStatus, Session, State, StateChange } from './types.js' */

const maxEvictions = 5;

/** The client's state machine: it takes each message from the server, and moves between connecting, online, reconnecting and closed. */
export class Connection {
  emitter = new Emitter();
  input = new Input();
  handshake;
  replica;
  /** @type {State} */
  state = 'closed';
  doubtful = false;

  #dialer;
  #changes = new AccountChanges();
  #logouts = new Logouts();
  /** @type {{resolve: (session: Session) => void, reject: (error: WorldError) => void} | undefined} */
  #entering;
  /** Counts closes and logins, so that a wait can tell that one came in between. */
  #stops = 0;
  /** Since the client was last told to enter, a server has had it wait or go elsewhere, so its address is right. */
  #serverFound = false;
  /** The server has let this link in, and the view that follows is not yet here. */
  #awaitingView = false;
  /** Resumes in a row that took the session from a connection other than our last. */
  #evictions = 0;

  /**
   * @param {Options & import('./link.js').Address} options
   * @param {import('./shapes.js').Shapes} [shapes]
   */
  constructor(options, shapes) {
    const storage = new SafeStorage(options.storage);
    this.handshake = new Handshake(options, storage);
    this.replica = new Replica(this.emitter, storage, options.url, shapes?.digests);
    this.#dialer = new Dialer(options, shapes, {
      opened: () => this.#opened(),
      received: (message) => this.#receive(message),
      // No updates are due to an attached client whose player is away.
      doubted: (doubtful) => this.#setDoubtful(doubtful && this.state === 'online' && this.replica.playerStatus?.inGame !== false),
      lost: (cause) => this.#lost(cause),
    });
  }

  /**
   * @param {Hello[]} ways To be tried in order.
   * @param {TryNext} [when]
   * @returns {Promise<Session>}
   */
  enter(ways, when) {
    this.#stop(new WorldError('closed', 'the client began another login'));
    this.handshake.begin(ways, when);
    this.#evictions = 0;
    this.#serverFound = false;
    return new Promise((resolve, reject) => {
      this.#dialer.start();
      this.#entering = { resolve, reject };
      this.#announce({ state: 'connecting' });
    });
  }

  /** @param {boolean} create */
  async enterAsGuest(create) {
    const [stops, { guests }] = [this.#stops, this.handshake];
    if (guests.cookieURL) await guests.restore();
    if (stops !== this.#stops) throw new WorldError('closed', 'the client was closed, or began another login');
    const ways = [...guests.secrets.map((secret) => ({ secret })), ...(create ? [{ guest: true }] : [])];
    if (ways.length === 0) throw new WorldError('unknown_guest', 'this device has no guest');
    return this.enter(ways.map((way) => ({ ...way, type: 'login' })), (answer) => answer instanceof WorldError && answer.code === 'unknown_guest');
  }

  /**
   * Asks the server to end the session, and resolves to whether it confirmed the save.
   * @param {{type: 'logout' | 'save_and_disconnect', reason?: string}} request
   * @returns {Promise<boolean>}
   */
  leave(request) {
    const ownBye = request.type === 'logout' || this.replica.session?.mode === 'player';
    return this.#logouts.expect(this.input.send(request), ownBye, () => this.close(new WorldError('logout', 'the server did not answer')));
  }

  /**
   * Asks the server to change the account. A guest's secret is its proof.
   * @param {import('./account.js').Request & {password?: string}} request
   */
  async change(request) {
    const [{ session }, { guests }] = [this.replica, this.handshake];
    if (this.state !== 'online' || !session) throw new WorldError('offline', 'the client is not connected');
    const secret = session.guest ? guests.secrets[0] : undefined;
    return this.#changes.expect(this.input.send({ secret, rejoin: true, ...request }), request, { ...session }, () => {
      if (secret && request.type !== 'logout_everywhere') guests.forget(secret);
    });
  }

  /**
   * @param {WorldError} cause
   * @param {boolean} [saved]
   */
  close(cause, saved = false) {
    this.handshake.failed(cause);
    this.#stop(cause, saved);
    if (saved || cause.code === 'logout') this.replica.runs.forget();
    if (this.state !== 'closed') this.#announce({ state: 'closed', cause });
  }

  #opened() {
    const { link } = this.#dialer;
    if (this.input.prediction) link?.ping(); // so that the link's delay is known by the time it is let in
    link?.send(this.handshake.message);
  }

  /** @param {WorldError} cause */
  #lost(cause) {
    // A first login fails at once, since a wrong address is likelier than a passing fault.
    if (!this.#entering || this.handshake.hello.type === 'resume' || this.#serverFound) this.#retry(cause);
    else this.close(cause);
  }

  /** @param {any} message */
  #receive(message) {
    switch (message.type) {
      case 'welcome':
        return this.#welcomed(message);
      case 'queued':
        return this.#queued(message);
      case 'attached':
        return this.#attached(message);
      case 'account':
        return this.#takeAccount(message);
      case 'player_status':
        return this.#takeStatus(message);
      case 'update':
        return this.#update(message);
      case 'durable':
        return this.input.unconfirmed.confirm(message.tick);
      case 'restart':
        return this.replica.release.announce(message);
      case 'stopped':
        return this.input.resendMove();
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
    this.handshake.welcomed(message);
    this.#evictions = message.resumed && !this.input.wasOnLastLink(message.lastSeq) ? this.#evictions + 1 : 0;
    const session = this.#admit(message);
    if (changed) this.emitter.emit('account', session);
  }

  /** @param {any} message */
  #attached(message) {
    if (this.handshake.tryNext(message)) return this.#redial();
    this.handshake.attached(message.generation);
    this.#admit({ guest: Boolean(this.handshake.hello.secret), ...message });
    this.#takeStatus(message);
  }

  /** @param {{place: number, waiting: number, heartbeatTimeout: number, secret?: string}} message */
  #queued({ place, waiting, heartbeatTimeout, secret }) {
    this.handshake.keepNewGuest(secret);
    this.#serverFound = true;
    this.#dialer.arrived({ heartbeatTimeout });
    this.#dialer.forgetFailures();
    this.#announceWait({ queue: { place, waiting } });
  }

  /** @param {any} message */
  #admit(message) {
    this.#dialer.arrived({ heartbeatTimeout: message.heartbeatTimeout, staleAfter: message.staleAfter });
    this.#awaitingView = true;
    const session = this.replica.admit(message);
    const { link } = this.#dialer; // a listener may have closed it
    if (link) {
      this.input.prediction?.open(session);
      this.input.open(link, message);
    }
    return session;
  }

  // Being online waits for the view, so that whoever awaited the login can read the world at once.
  #goOnline() {
    const { session } = this.replica;
    if (!this.#awaitingView || !session) return;
    this.#awaitingView = false;
    this.#dialer.forgetFailures();
    this.#entering?.resolve(session);
    this.#entering = undefined;
    this.#announce({ state: 'online' });
    this.replica.announceChanges();
  }

  /** @param {import('./mirror.js').Update} update */
  #update(update) {
    const { mirror } = this.replica;
    this.replica.apply(update);
    this.input.prediction?.updated(update, mirror.entities.get(mirror.player));
    for (const { seq, ...reply } of update.replies ?? []) this.input.settle(seq, { ...reply, outcome: 'handled' }, update.tick);
    this.#goOnline();
    this.emitter.emit('update', update.tick);
  }

  /** @param {{seq?: number, name: string, guest: boolean, roles: string[], token?: string, rejoinToken?: string}} message */
  #takeAccount(message) {
    const [{ session }, { seq, name, guest, roles }] = [this.replica, message];
    if (!session) return;
    if (seq !== undefined) this.#changes.confirmed(seq);
    this.handshake.accountChanged(message);
    this.emitter.emit('account', Object.assign(session, { name, guest, roles }));
  }

  /** @param {PlayerStatus} message */
  #takeStatus(message) {
    const playerStatus = this.replica.setStatus(message);
    if (!playerStatus.inGame) this.#goOnline(); // no view is coming
    if (playerStatus.status === 'dead') this.#logouts.playerLeft();
    this.emitter.emit('playerStatus', playerStatus);
  }

  /** @param {any} error */
  #refused(error) {
    const { code, message, seq } = error;
    const cause = new WorldError(code, message, error);
    if (this.#changes.refused(seq, cause)) return;
    if (this.state !== 'online' && !this.#awaitingView) {
      this.#helloRefused(cause, error);
    } else if (!this.#logouts.refused(seq, cause) && !this.input.settle(seq, { ok: false, outcome: 'not_handled', code, message })) {
      this.input.prediction?.refused(seq);
      this.emitter.emit('refused', cause);
    }
  }

  /**
   * @param {WorldError} cause
   * @param {{secret?: string, world: string, address?: string}} error
   */
  #helloRefused(cause, error) {
    this.handshake.keepNewGuest(error.secret);
    if (cause.retryAfter || error.address) {
      this.#serverFound = true;
      return this.#retry(cause, error);
    }
    if (this.handshake.tryNext(cause)) return this.#redial();
    const next = this.#changes.recover(cause);
    if (next instanceof WorldError) return this.close(next);
    this.handshake.failed(cause, next);
    this.#redial();
  }

  /** @param {any} message */
  #bye(message) {
    if (message.saved) this.input.unconfirmed.confirm(Infinity);
    const cause = new WorldError(message.code, message.message, message);
    if (!message.reconnect) return this.close(cause, message.saved);
    if (message.address) this.input.leaveWorld();
    this.#retry(cause, message);
  }

  #redial() {
    this.#hangUp();
    this.#dialer.dial();
  }

  /**
   * @param {WorldError} cause
   * @param {{world: string, address?: string}} [destination] Where to, if the server has said.
   */
  #retry(cause, destination) {
    if (this.#logouts.expectsBye) return this.close(new WorldError('logout', cause.message));
    // Two clients with one token would take turns for ever if neither heard that it was replaced.
    if (this.#evictions >= maxEvictions) return this.close(new WorldError('replaced', 'another client keeps resuming this player'));
    this.#logouts.lost(cause);
    this.#hangUp();
    const retryIn = this.#dialer.retry(cause, destination);
    if (retryIn instanceof WorldError) this.close(retryIn);
    else this.#announceWait({ cause, retryIn });
  }

  #hangUp() {
    this.replica.runs.suspend();
    this.#dialer.hangUp();
    this.#awaitingView = false;
    this.input.suspend();
    this.#changes.suspend();
  }

  /**
   * @param {WorldError} cause
   * @param {boolean} [saved]
   */
  #stop(cause, saved = false) {
    this.#stops++;
    this.#hangUp();
    this.input.close();
    this.#changes.abandon();
    this.#entering?.reject(cause);
    this.#entering = undefined;
    this.#logouts.closed(saved);
  }

  /** @param {boolean} doubtful */
  #setDoubtful(doubtful) {
    if (doubtful === this.doubtful) return;
    this.doubtful = doubtful;
    this.emitter.emit('doubtful', doubtful);
  }

  /** @param {Omit<StateChange, 'state'>} wait */
  #announceWait(wait) {
    this.#announce({ state: this.#entering ? 'connecting' : 'reconnecting', ...wait });
  }

  /** @param {StateChange} change */
  #announce(change) {
    this.state = change.state;
    this.#setDoubtful(false);
    this.emitter.emit('state', change);
  }
}
