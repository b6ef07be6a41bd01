import { Unconfirmed } from './durable.js';
import { stringifyExactly } from './json.js';

/** @import { Link } from './link.js' */
/** @import { Prediction } from './prediction.js' */
/** @import { Reply } from './types.js' */

const maxMessageSize = 16 << 10;
const replyTimeout = 60_000; // ms that a command waits for a reconnection to tell its outcome

const lostReplies = {
  handled: 'the command was handled, but its reply was lost with the connection',
  not_handled: 'the connection was lost before the command was handled',
  unknown: 'the connection was lost, and the command may or may not have been handled',
};

/** Numbers and sends moves and commands, and sees that every command is settled once. */
export class Input {
  unconfirmed = new Unconfirmed((message) => this.send(message));
  /** @type {Prediction | undefined} It chooses when each move is sent. */
  prediction;
  // Clients that share a token share a session. A random start tells our numbers from theirs.
  #nextSeq = 1 + Math.floor(Math.random() * 2 ** 26);
  #firstSeqOfLink = this.#nextSeq;
  /** @type {Map<number, (reply: Reply, tick: number) => void>} */
  #pending = new Map();
  /** @type {Link | undefined} */
  #link;
  #dir = [0, 0, 0];
  #dirUnsent = false;
  #flying = false;
  #tickLength = 0;
  /** @type {ReturnType<typeof setTimeout> | undefined} */
  #moveTimer;
  /** @type {ReturnType<typeof setTimeout> | undefined} */
  #replyTimer;

  /**
   * Starts sending on a link that has just been let in, and settles what the last one left pending.
   * @param {Link} link
   * @param {{type: string, tickRate: number, flying?: boolean, resumed?: boolean, lastSeq?: number}} admission
   */
  open(link, { type, tickRate, flying = false, resumed, lastSeq = 0 }) {
    const trusted = resumed && this.wasOnLastLink(lastSeq);
    if (trusted) this.#settleAll((seq) => (seq <= lastSeq ? 'handled' : 'not_handled'));
    else this.#giveUp();
    this.#link = link;
    this.#firstSeqOfLink = this.#nextSeq;
    this.#flying = flying;
    this.#tickLength = 1000 / tickRate;
    // A walk ends with its connection. A player says even "stand still", to have an ack it can recognise.
    this.#dirUnsent = type === 'welcome' || this.#dir.some(Boolean);
    this.#sendMove();
    this.unconfirmed.ask();
  }

  /** Stops sending, and leaves commands pending for the next link to settle. */
  suspend() {
    if (!this.#link) return;
    this.#link = undefined;
    this.prediction?.suspend();
    clearTimeout(this.#moveTimer);
    this.#replyTimer = setTimeout(() => this.#giveUp(), replyTimeout);
  }

  /** Settles what a world that has sent the player on did not answer. Its last replies came before its bye, so it never handled that. */
  leaveWorld() {
    for (const seq of this.#pending.keys()) {
      this.settle(seq, { ok: false, outcome: 'not_handled', code: 'moved', message: 'the player moved to another world before that was done' });
    }
  }

  close() {
    this.suspend();
    this.#giveUp();
    this.#dir = [0, 0, 0];
  }

  /**
   * A welcome's lastSeq speaks of the session's previous connection. That need not be the one that
   * carried our commands: it may be another client's, or a try of ours whose welcome was lost.
   * @param {number} seq
   */
  wasOnLastLink(seq) {
    return seq >= this.#firstSeqOfLink && seq < this.#nextSeq;
  }

  /** @param {number[]} dir */
  move(dir) {
    this.#dir = dir;
    this.#dirUnsent = true;
    if (!this.#moveTimer) this.#sendMove();
  }

  /** Sends the direction again, after the server has stopped the player for the silence of its link. */
  resendMove() {
    this.move(this.#dir);
  }

  /**
   * @param {{name: string, args: unknown, seen: number, shape?: string}} fields Seen is the fractional tick that the screen showed.
   * @param {boolean} durable
   * @returns {Promise<Reply>}
   */
  async command(fields, durable) {
    const message = { type: 'command', ...fields };
    if (new TextEncoder().encode(stringifyExactly({ ...message, seq: this.#nextSeq + 1 })).length > maxMessageSize) {
      return { ok: false, outcome: 'not_handled', code: 'too_large', message: `a command is at most ${maxMessageSize} bytes` };
    }
    if (!this.#link) return { ok: false, outcome: 'not_handled', code: 'offline', message: 'the client is not connected' };
    return new Promise((resolve) => {
      this.#pending.set(this.send(message), (reply, tick) => (durable && reply.ok ? this.unconfirmed.add(tick, reply, resolve) : resolve(reply)));
    });
  }

  /**
   * Sends a message, after any move that is waiting, and returns its seq.
   * @param {{type: string} & Record<string, unknown>} message
   */
  send({ type, ...fields }) {
    if (this.#dirUnsent) this.#sendMove();
    if (type !== 'move') this.prediction?.flush();
    this.#link?.send({ type, seq: this.#nextSeq, ...fields }); // the order that the server reads fastest
    return this.#nextSeq++;
  }

  /**
   * Settles a command, and reports whether one was pending under that seq.
   * @param {number} seq
   * @param {Reply} reply
   * @param {number} [tick] That of the update, if the reply came in one.
   */
  settle(seq, reply, tick = 0) {
    this.#pending.get(seq)?.(reply, tick);
    return this.#pending.delete(seq);
  }

  // One move a tick is all that the server can use, and a fast pointer would pass its message rate.
  #sendMove() {
    clearTimeout(this.#moveTimer);
    this.#moveTimer = undefined;
    if (!this.#link || !this.#dirUnsent) return;
    this.#dirUnsent = false;
    const [x, y, z] = this.#dir;
    const dir = [x, y, this.#flying ? z : 0]; // as the server takes it, so that prediction agrees
    if (this.prediction?.turn(dir)) return;
    this.send({ type: 'move', dir });
    this.#moveTimer = setTimeout(() => this.#sendMove(), this.#tickLength);
  }

  #giveUp() {
    this.#settleAll(() => 'unknown');
    this.unconfirmed.abandon();
  }

  /** @param {(seq: number) => Reply['outcome']} outcomeOf */
  #settleAll(outcomeOf) {
    clearTimeout(this.#replyTimer);
    for (const seq of this.#pending.keys()) {
      const outcome = outcomeOf(seq);
      this.settle(seq, { ok: false, outcome, code: 'reply_lost', message: lostReplies[outcome] });
    }
  }
}
