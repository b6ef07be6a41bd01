import { Mirror } from './mirror.js';
import { Release } from './release.js';
import { Runs } from './runs.js';

/** @import { PlayerStatus, Session, WentBack } from './types.js' */

/** All that the server has said about the player and its world. It outlasts links, and tells the game what changed between them. */
export class Replica {
  /** @type {Session | undefined} */
  session;
  /** @type {PlayerStatus | undefined} */
  playerStatus;
  mirror;
  release;
  runs;

  #emitter;
  /** @type {string | undefined} The world that the game was last told of. */
  #world;
  /** @type {WentBack | undefined} A loss that the game has yet to be told of. */
  #wentBack;

  /**
   * @param {import('./emitter.js').Emitter} emitter
   * @param {import('./storage.js').SafeStorage} storage
   * @param {string} url
   * @param {import('./types.js').Digests} [digests] Those of the bindings, if there are any.
   */
  constructor(emitter, storage, url, digests) {
    this.#emitter = emitter;
    this.mirror = new Mirror(emitter);
    this.release = new Release(emitter, digests);
    this.runs = new Runs(storage, url);
  }

  /** @param {any} message A welcome or an attached. */
  admit(message) {
    const { id, name, mode = 'player', guest = false, created = false, resumed = false, otherControllers = 0, flying = false } = message;
    const { tickRate, speed, viewRadius, build, run } = message;
    const session = {
      id, name, world: run?.world, mode, guest, roles: [], created, resumed, otherControllers,
      tickRate, speed, viewRadius, flying, build, serverStarted: run?.began,
    };
    this.session = session;
    this.playerStatus = undefined;
    this.mirror.player = id;
    this.mirror.interpolation.tickRate = tickRate;
    this.#wentBack = this.runs.enter(message) ?? this.#wentBack;
    this.release.enter(message);
    return session;
  }

  /** @param {import('./mirror.js').Update} update */
  apply(update) {
    this.mirror.apply(update);
    this.runs.saw(update);
  }

  /** @param {PlayerStatus} message */
  setStatus({ status, inGame, controllers, observers }) {
    const playerStatus = { status, inGame, controllers, observers };
    this.playerStatus = playerStatus;
    if (!inGame) this.mirror.clear();
    return playerStatus;
  }

  /** Tells the game what differs from the last link. Call it once the new view is here, so that listeners can read that. */
  announceChanges() {
    const [left, world] = [this.#world, this.session?.world];
    this.#world = world;
    if (left !== undefined && world !== undefined && left !== world) this.#emitter.emit('world', world);
    if (this.#wentBack) this.#emitter.emit('wentBack', this.#wentBack);
    this.#wentBack = undefined;
    this.release.online();
  }
}
