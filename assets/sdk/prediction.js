import { Trajectory } from './trajectory.js';
import { Avatar } from './avatar.js';
import { PredictionClock } from './clock.js';
import { offset } from './position.js';
import { headingOf } from './walk.js';

/** @import { Limit } from './trajectory.js' */
/** @import { Emitter } from './emitter.js' */
/** @import { Update } from './mirror.js' */
/** @import { Entity, Offset, Position, Session } from './types.js' */

const longestReturn = 3; // seconds of walking, past which a reset is a jump and no error

/** @param {Offset} way */
const lengthOf = ({ x, y, z }) => Math.hypot(x, y, z);

/** Takes the player's steps ahead of the server, and tells the server when. docs/guide/prediction.md explains it. */
export class Prediction {
  #limit;
  #send;
  #emitter;
  /** @type {{trajectory: Trajectory, clock: PredictionClock, tickRate: number} | undefined} While a link is open on which the client may move. */
  #live;
  #avatar = new Avatar();
  /** @type {Position | undefined} Where the avatar waits for the next link. */
  #parked;
  /** @type {{t: number, tick: number} | undefined} The answer to the ping that opened the link. */
  #firstPong;
  #wanted = [0, 0, 0];
  #world = '';
  #turnedAt = -Infinity;
  /** @type {ReturnType<typeof setTimeout> | undefined} */
  #timer;

  /**
   * @param {Limit} limit
   * @param {(move: {type: 'move', dir: number[], tick: number}) => number} send It returns the seq.
   * @param {Emitter} emitter
   */
  constructor(limit, send, emitter) {
    this.#limit = guarded(limit);
    this.#send = send;
    this.#emitter = emitter;
  }

  /** @param {Session} session That of a link which has just been let in. */
  open(session) {
    const { t = performance.now(), tick = 0 } = this.#firstPong ?? {};
    const { tickRate } = session;
    if (session.mode === 'observe' || session.world !== this.#world) this.#parked = undefined;
    this.#world = session.world;
    if (session.mode !== 'observe') this.#live = { trajectory: new Trajectory(session, this.#limit), clock: new PredictionClock(tickRate, t, tick), tickRate };
  }

  suspend() {
    this.#parked = this.at(performance.now());
    this.#live = this.#firstPong = undefined;
    clearTimeout(this.#timer);
  }

  /**
   * Returns where to draw the player, unless it is not predicted.
   * @param {number} time
   */
  at(time) {
    if (!this.#live?.trajectory.begun) return this.#parked;
    const after = Math.max(time, this.#turnedAt); // a frame's time may be earlier than the key that it is to show
    return this.#avatar.drawn(this.#live.trajectory, this.#live.clock.tickAt(after), after);
  }

  /**
   * Turns the player, and reports whether it will see to the move.
   * @param {number[]} dir
   */
  turn(dir) {
    if (!this.#live) return false;
    const { trajectory, clock } = this.#live;
    [this.#wanted, this.#turnedAt] = [dir, performance.now()];
    if (trajectory.begun) this.#avatar.turn(trajectory, clock.tickAt(this.#turnedAt), this.#turnedAt, dir);
    else trajectory.turn(clock.tickAt(this.#turnedAt), dir);
    this.#sendMoves();
    return true;
  }

  /** Comes before a command, which must wait behind a move if it is to find a walker where the screen shows it. */
  flush() {
    const heading = this.#live?.trajectory.headingIn(Infinity);
    if (heading?.some(Boolean) && String(heading) === String(headingOf(this.#wanted))) this.turn(this.#wanted);
    this.#sendMoves(1);
  }

  /** @param {number} seq */
  refused(seq) {
    this.#live?.trajectory.drop(seq);
  }

  /** @param {{t: number, tick: number}} pong */
  ponged(pong) {
    const now = performance.now();
    if (this.#live) this.#smoothly(now, () => this.#live?.clock.learn(pong.t, pong.tick, now));
    else this.#firstPong = pong;
  }

  /**
   * @param {Update} update
   * @param {Entity | undefined} me As that has left it.
   */
  updated(update, me) {
    const live = this.#live;
    if (!live || !me) return;
    const now = performance.now();
    const { trajectory } = live;
    const [drawn, synced] = [this.at(now), trajectory.synced];
    const follow = () => {
      const { tick, dueAt = now } = trajectory.follow(update, me.position) ?? {};
      const early = update.walk?.early;
      if (tick !== undefined && early !== undefined) live.clock.learn(dueAt, tick - early, now);
      if (live.clock.tickAt(now) < update.tick) live.clock = new PredictionClock(live.tickRate, now, update.tick); // our clock has stood still
    };
    if (update.reset || update.change?.some(({ id, teleport }) => id === me.id && teleport)) {
      follow();
      [this.#avatar, this.#parked] = [new Avatar(), undefined];
      const error = update.reset && drawn && offset(this.#avatar.onTrajectory(trajectory, live.clock.tickAt(now)), drawn);
      if (error && lengthOf(error) < longestReturn * trajectory.motion.speed) this.#avatar.ease(error, now);
    } else {
      const correction = this.#smoothly(now, follow);
      if (correction && synced) this.#emitter.emit('correction', correction);
    }
    this.#sendMoves(); // a background tab's timers are slow, but its messages are not
  }

  /**
   * Makes a change that may shift the trajectory. If it does, it eases that out, and returns the shift.
   * @param {number} now
   * @param {() => void} change
   */
  #smoothly(now, change) {
    const live = this.#live;
    if (!live?.trajectory.begun) return void change();
    const before = this.#avatar.onTrajectory(live.trajectory, live.clock.tickAt(now));
    change();
    const after = this.#avatar.onTrajectory(live.trajectory, live.clock.tickAt(now));
    if (lengthOf(offset(before, after)) === 0) return undefined;
    this.#avatar.ease(offset(after, before), now);
    return offset(before, after);
  }

  /** Sends the moves of the ticks that are over, whose mean heading is now known, and of the next `more` ticks. */
  #sendMoves(more = 0) {
    clearTimeout(this.#timer);
    if (!this.#live) return;
    const { trajectory, clock, tickRate } = this.#live;
    const now = performance.now();
    const moment = clock.tickAt(now);
    for (const move of trajectory.moves.filter(({ seq }) => seq === undefined)) {
      const wait = ((move.tick - moment) * 1000) / tickRate;
      if (move.tick > moment + more) return void (this.#timer = setTimeout(() => this.#sendMoves(), Math.ceil(wait)));
      move.dueAt = now + Math.min(wait, 0);
      move.seq = this.#send({ type: 'move', dir: move.dir, tick: move.tick });
    }
  }
}

/**
 * A rule that fails allows no step, as on the server. Its first error is thrown later, so that it is seen.
 * @param {Limit} limit
 * @returns {Limit}
 */
function guarded(limit) {
  let reported = false;
  return (from, step) => {
    try {
      const allowed = limit(from, step);
      if (Number.isFinite(lengthOf(allowed))) return allowed;
      throw new TypeError('The predict option must return a step, with finite x, y and z.');
    } catch (error) {
      if (!reported) {
        queueMicrotask(() => {
          throw error;
        });
      }
      reported = true;
      return { x: 0, y: 0, z: 0 };
    }
  };
}
