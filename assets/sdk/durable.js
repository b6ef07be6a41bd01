/** @import { Reply } from './types.js' */

/** Holds back the replies to durable commands until the server says that their effects are stored. */
export class Unconfirmed {
  /** @type {{tick: number, reply: Reply, resolve: (reply: Reply) => void}[]} In order of tick. */
  #waiting = [];
  #send;

  /** @param {(message: {type: string}) => void} send */
  constructor(send) {
    this.#send = send;
  }

  /**
   * @param {number} tick That of the update with the reply.
   * @param {Reply} reply
   * @param {(reply: Reply) => void} resolve
   */
  add(tick, reply, resolve) {
    const asked = this.#waiting.at(-1)?.tick === tick;
    this.#waiting.push({ tick, reply, resolve });
    if (!asked) this.ask();
  }

  /** Asks on the present link, which must lead to the session that gave the replies. */
  ask() {
    if (this.#waiting.length > 0) this.#send({ type: 'durable' });
  }

  /** @param {number} durable The last tick that is stored. */
  confirm(durable) {
    for (const { tick, reply, resolve } of this.#waiting) if (tick <= durable) resolve(reply);
    this.#waiting = this.#waiting.filter(({ tick }) => tick > durable);
  }

  /** Gives up. A world that has gone back uses the same tick numbers again, so a later answer would prove nothing. */
  abandon() {
    const message = 'the command succeeded, but the server has not confirmed that it is saved';
    for (const { resolve } of this.#waiting.splice(0)) resolve({ ok: false, outcome: 'unknown', code: 'not_confirmed', message });
  }
}
