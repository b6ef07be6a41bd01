/** @import { Options } from './types.js' */

const jitter = 0.25;

/** Decides when to try again, and when to give up. */
export class Backoff {
  #tries = 0;
  #options;
  cancel = () => {};

  /** @param {Options} options */
  constructor({ retries = 20, retryDelay = 1000, maxRetryDelay = 30_000 }) {
    this.#options = { retries, retryDelay, maxRetryDelay };
  }

  reset() {
    this.#tries = 0;
  }

  /**
   * Calls retry after a delay, or as soon as the network or the tab comes back, but never before retryAfter.
   * @param {() => void} retry
   * @param {number} retryAfter Milliseconds.
   * @returns {number | undefined} The delay, or nothing if the tries are used up.
   */
  schedule(retry, retryAfter) {
    const { retries, retryDelay, maxRetryDelay } = this.#options;
    if (this.#tries >= retries) return undefined;
    const doubled = Math.min(retryDelay * 2 ** this.#tries++, maxRetryDelay);
    const delay = Math.max(doubled * (1 + jitter * (2 * Math.random() - 1)), retryAfter);
    const earliest = performance.now() + retryAfter;

    const fire = () => {
      this.cancel();
      retry();
    };
    let timer = setTimeout(fire, delay);
    const hurry = () => {
      clearTimeout(timer);
      timer = setTimeout(fire, Math.max(0, earliest - performance.now()));
    };
    const listening = new AbortController();
    const { signal } = listening;
    globalThis.addEventListener?.('online', hurry, { signal });
    globalThis.document?.addEventListener('visibilitychange', () => document.hidden || hurry(), { signal });
    this.cancel = () => {
      clearTimeout(timer);
      listening.abort();
    };
    return delay;
  }
}
