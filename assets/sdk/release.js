/** @import { Emitter } from './emitter.js' */
/** @import { Digests, NewBuild, Restart } from './types.js' */

/** Follows the server from one release to the next: its build, its types, and the restarts that it announces. */
export class Release {
  /** @type {Restart | undefined} */
  restart;

  #emitter;
  #digests;
  /** @type {{build?: string, types?: string} | undefined} */
  #server;
  /** @type {NewBuild | undefined} */
  #pendingNews;

  /**
   * @param {Emitter} emitter
   * @param {Digests} [digests] Those of the bindings, if there are any.
   */
  constructor(emitter, digests) {
    this.#emitter = emitter;
    this.#digests = digests;
  }

  /** @param {{build?: string, types?: string}} admission A welcome or an attached. */
  enter({ build, types }) {
    const earlier = this.#server;
    this.#server = { build, types };
    if (earlier ? build !== earlier.build || types !== earlier.types : this.#outdated) this.#pendingNews = { outdated: this.#outdated };
    this.announce({ in: 0, cancelled: true }); // the server repeats one that still holds
  }

  /** Tells of a new build, once the view is here. */
  online() {
    if (this.#pendingNews) this.#emitter.emit('newBuild', this.#pendingNews);
    this.#pendingNews = undefined;
  }

  /**
   * Returns what a command is to carry for the server to check. While all types agree, that is nothing.
   * @param {string} command
   */
  shapeOf(command) {
    const shapes = this.#digests?.commands;
    return this.#outdated && shapes && Object.hasOwn(shapes, command) ? shapes[command] : undefined;
  }

  /** @param {{in: number, message?: string, cancelled?: boolean}} announcement */
  announce({ in: left, message = '', cancelled }) {
    if (cancelled && !this.restart) return;
    this.restart = cancelled ? undefined : { at: Date.now() + left, message };
    this.#emitter.emit('restart', this.restart);
  }

  get #outdated() {
    return this.#digests !== undefined && this.#digests.types !== this.#server?.types;
  }
}
