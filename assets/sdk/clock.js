const margin = 30; // ms to spare, for jitter that has not been met yet
const memory = 4000; // ms for which a slow message counts
const minSamples = 3;
const maxRaise = 100; // ms at a time, since one very slow message says little of the next
const slew = 0.1; // the share by which the clock runs fast or slow while it adjusts
const stall = 500; // ms; a clock that is this much too far ahead means that the server stalled, not that the link got faster

/**
 * The clock of a client that predicts. It runs just so far ahead of the server's that a move which
 * is sent when it shows n arrives in time for tick n.
 */
export class PredictionClock {
  #tickLength;
  /** @type {{time: number, offset: number}[]} For each recent message, the offset at which it would have been on time, to within a tick. */
  #samples = [];
  // The offset is the ticks' time minus ours, in ms. It changes gradually: from #from, which it was at the time #since, toward #to.
  #from = 0;
  #to = 0;
  #since = 0;

  /**
   * Starts from one message.
   * @param {number} tickRate
   * @param {number} time When it was sent.
   * @param {number} tick The one that took it in.
   */
  constructor(tickRate, time, tick) {
    this.#tickLength = 1000 / tickRate;
    this.#restart(time, tick * this.#tickLength - time);
  }

  /** @param {number} time */
  tickAt(time) {
    return (time + this.#offsetAt(time)) / this.#tickLength;
  }

  /**
   * Learns from another message. A tick is a coarse measure, so the clock moves only if that
   * message would have been late, or if all of the last few had time to spare.
   * @param {number} time
   * @param {number} tick
   * @param {number} now
   */
  learn(time, tick, now) {
    const present = this.#offsetAt(now);
    const offset = tick * this.#tickLength - time;
    if (offset < present - this.#tickLength - stall) return this.#restart(time, offset);
    this.#samples.push({ time, offset: Math.min(offset, present + Math.max(maxRaise, this.#tickLength)) });
    while (this.#samples.length > minSamples && this.#samples[0].time < time - memory) this.#samples.shift();
    const enough = Math.max(...this.#samples.map((sample) => sample.offset)) + margin;
    const late = offset - this.#tickLength > this.#to - 1;
    if (late || enough < this.#to) [this.#from, this.#to, this.#since] = [present, enough, now];
  }

  /** @type {(time: number, offset: number) => void} */
  #restart(time, offset) {
    this.#samples = [{ time, offset }];
    this.#from = this.#to = offset + margin;
  }

  /** @param {number} time */
  #offsetAt(time) {
    const most = Math.max(0, time - this.#since) * slew;
    return this.#from + Math.max(-most, Math.min(this.#to - this.#from, most));
  }
}
