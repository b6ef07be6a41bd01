/** @import { Callbacks } from './types.js' */

/** Calls the game's listeners. */
export class Emitter {
  /** @type {Map<string, Set<Function>>} */
  #listeners = new Map(
    ['state', 'doubtful', 'world', 'space', 'spawn', 'change', 'despawn', 'resource', 'event', 'update', 'playerStatus', 'refused', 'correction', 'wentBack', 'account', 'reply', 'newBuild', 'restart']
      .map((type) => [type, new Set()]),
  );

  /**
   * @param {keyof Callbacks} type
   * @param {Function} listener
   */
  on(type, listener) {
    const listeners = this.#listeners.get(type);
    if (!listeners) throw new TypeError(`There is no callback named "${type}". For one of the game's events, use onEvent.`);
    listeners.add(listener);
    return () => void listeners.delete(listener);
  }

  /**
   * @template {keyof Callbacks} T
   * @param {T} type
   * @param {Parameters<Callbacks[T]>} values
   */
  emit(type, ...values) {
    for (const listener of [...(this.#listeners.get(type) ?? [])]) {
      try {
        listener(...values);
      } catch (error) {
        // Thrown later, so that a game's bug is reported but cannot leave an update half applied.
        queueMicrotask(() => {
          throw error;
        });
      }
    }
  }
}
