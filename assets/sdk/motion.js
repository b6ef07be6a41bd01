import { offset } from './position.js';

/** @import { Entity, Position } from './types.js' */

const jitterAllowance = 50; // ms by which an update may be late without a stutter
const clockJump = 500; // ms of lateness that mean a stalled or restarted server, not jitter
const clockDrift = 0.02; // the share of an update's lateness by which the clock gives way

/** Smooths movement by showing the world a little in the past, between two known positions. */
export class Motion {
  tickRate = 20;
  /** When tick 0 would have arrived, by the least delayed updates. */
  #epoch = Infinity;
  /** @type {WeakMap<Entity, {tick: number, position: Position}[]>} */
  #trails = new WeakMap();

  /**
   * @param {number} tick
   * @param {number} time
   */
  arrived(tick, time) {
    const epoch = time - (tick * 1000) / this.tickRate;
    const lateness = epoch - this.#epoch;
    this.#epoch = lateness < 0 || lateness > clockJump ? epoch : this.#epoch + lateness * clockDrift;
  }

  /**
   * @param {Entity} entity
   * @param {Position} from
   * @param {number} tick
   */
  walked(entity, from, tick) {
    const trail = this.#trails.get(entity) ?? [];
    this.#trails.set(entity, trail);
    // Standing still sends nothing, so the step began a tick ago, however old the last one is.
    if (trail.at(-1)?.tick !== tick - 1) trail.push({ tick: tick - 1, position: from });
    trail.push({ tick, position: entity.position });
    while (trail[1].tick < tick - this.tickRate) trail.shift();
  }

  /** @param {Entity} entity */
  jumped(entity) {
    this.#trails.delete(entity);
  }

  /**
   * @param {Entity} entity
   * @param {number} time
   * @returns {Position}
   */
  at(entity, time) {
    const tick = ((time - this.#epoch - jitterAllowance) * this.tickRate) / 1000 - 1;
    const trail = this.#trails.get(entity) ?? [];
    const next = trail.findIndex((point) => point.tick > tick);
    if (next <= 0) return trail[next]?.position ?? entity.position;
    const [a, b] = [trail[next - 1], trail[next]];
    const way = offset(a.position, b.position);
    const along = (/** @type {'x' | 'y' | 'z'} */ axis) =>
      a.position[axis] + BigInt(Math.round((way[axis] * (tick - a.tick)) / (b.tick - a.tick)));
    return { x: along('x'), y: along('y'), z: along('z') };
  }
}
