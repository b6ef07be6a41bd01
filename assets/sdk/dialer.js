import { Backoff } from './backoff.js';
import { Codec } from './codec.js';
import { Link } from './link.js';
import { Route } from './route.js';

/** @import { WorldError } from './error.js' */
/** @import { Address, Heartbeat, Owner } from './link.js' */
/** @import { Options } from './types.js' */

/** The server is there and has said to wait, so however long that takes, it is no failure. */
const waits = new Set(['maintenance', 'world_full', 'world_down']);

/** Opens one link at a time, to the player's world, and decides where and when to open the next. */
export class Dialer {
  /** @type {Link | undefined} */
  link;

  #options;
  #shapes;
  #owner;
  #backoff;
  #route;
  /** @type {Heartbeat} The server's defaults, until it has said otherwise. */
  #heartbeat = { heartbeatTimeout: 15_000, staleAfter: 30_000 };

  /**
   * @param {Options & Address} options
   * @param {import('./shapes.js').Shapes | undefined} shapes
   * @param {Omit<Owner, 'codec'>} owner Hears what happens on every link.
   */
  constructor(options, shapes, owner) {
    this.#options = options;
    this.#shapes = shapes;
    this.#owner = owner;
    this.#backoff = new Backoff(options);
    this.#route = new Route(options.url);
  }

  /** Starts again from the client's own address, with no failures counted. */
  start() {
    this.#backoff.reset();
    this.#route.reset();
    this.dial();
  }

  dial() {
    let heard = false;
    this.link = new Link({ ...this.#options, url: this.#route.url }, this.#heartbeat, {
      ...this.#owner,
      codec: new Codec(this.#shapes),
      received: (message) => {
        heard = true;
        this.#owner.received(message);
      },
      lost: (cause) => {
        if (!heard) this.#route.failed();
        this.#owner.lost(cause);
      },
    });
  }

  /**
   * Notes that this world has let the client in, or into its queue.
   * @param {Partial<Heartbeat>} heartbeat
   */
  arrived(heartbeat) {
    this.#route.arrived();
    this.#heartbeat = { ...this.#heartbeat, ...heartbeat };
    this.link?.startHeartbeat(this.#heartbeat);
  }

  forgetFailures() {
    this.#backoff.reset();
  }

  /**
   * Dials again, at once after a redirect and otherwise later.
   * @param {WorldError} cause
   * @param {{world: string, address?: string}} [destination] Where to, if the server has said.
   * @returns {number | WorldError} The milliseconds until then, or why it will not.
   */
  retry(cause, { world, address } = { world: '' }) {
    if (cause.code === 'shutdown') this.#backoff.expectRestart();
    if (waits.has(cause.code)) this.#backoff.reset();
    if (address && cause.code === 'moved') { // a world that is down is waited for here
      const unsafe = this.#route.follow(world, address);
      if (unsafe) return unsafe;
      if (!this.#route.circling) {
        this.dial();
        return 0;
      }
    }
    return this.#backoff.schedule(() => this.dial(), cause.retryAfter) ?? cause;
  }

  hangUp() {
    this.link?.close();
    this.link = undefined;
    this.#backoff.cancel();
  }
}
