/** @import { SafeStorage } from './storage.js' */
/** @import { WentBack } from './types.js' */

/** @typedef {{world: string, began: number, from: number}} Run */

/** Notices that the world has gone back behind what the player saw, as it does after a crash. */
export class Runs {
  /** @type {{player: number, run: Run, tick: number, actedIn: number} | undefined} The latest tick that was seen, and the latest in which a command succeeded. */
  #seen;
  #storage;
  #key;

  /**
   * @param {SafeStorage} storage
   * @param {string} url
   */
  constructor(storage, url) {
    this.#storage = storage;
    this.#key = `tickworld seen ${url}`;
    const [player, began, tick, ...world] = storage.get(this.#key)?.split(' ') ?? [];
    if (player) this.#seen = { player: Number(player), run: { world: world.join(' '), began: Number(began), from: 0 }, tick: Number(tick), actedIn: Number(tick) };
  }

  /**
   * Takes a welcome. Its tick alone cannot tell, since a world that goes back uses the same numbers again.
   * @param {{id: number, run: Run, tickRate: number}} admission
   * @returns {WentBack | undefined}
   */
  enter({ id, run, tickRate }) {
    const seen = this.#seen;
    const known = seen?.player === id && seen.run.world === run.world;
    if (known && seen.run.began === run.began) return undefined;
    this.#seen = { player: id, run, tick: 0, actedIn: 0 };
    this.#storage.set(this.#key, undefined);
    if (!known || seen.tick <= run.from) return undefined;
    return { from: seen.tick, to: run.from, milliseconds: Math.round(((seen.tick - run.from) * 1000) / tickRate), acted: seen.actedIn > run.from };
  }

  /** @param {import('./mirror.js').Update} update */
  saw({ tick, replies }) {
    if (!this.#seen) return;
    this.#seen.tick = tick;
    if (replies?.some(({ ok }) => ok)) this.#seen.actedIn = tick;
  }

  /** Stores what was seen, since a player whose link is lost is likely to reload. */
  suspend() {
    const seen = this.#seen;
    if (seen) this.#storage.set(this.#key, `${seen.player} ${seen.run.began} ${seen.tick} ${seen.run.world}`);
  }

  forget() {
    this.#seen = undefined;
    this.#storage.set(this.#key, undefined);
  }
}
