/** @import { Client } from '../client.js' */

/** @type {Record<string, [number, number]>} By place on the keyboard, so any layout works. */
const directions = {
  KeyW: [0, -1], KeyA: [-1, 0], KeyS: [0, 1], KeyD: [1, 0],
  ArrowUp: [0, -1], ArrowLeft: [-1, 0], ArrowDown: [0, 1], ArrowRight: [1, 0],
};

/** Walks by keys, and tells the game of its own. */
export class Keys {
  /** @type {Set<string>} */
  held = new Set();
  /** @type {{code: string, listener: () => void}[]} */
  #listeners = [];
  #client;

  /**
   * @param {Client} client
   * @param {() => boolean} playing
   */
  constructor(client, playing) {
    this.#client = client;
    addEventListener('keydown', (event) => {
      if (event.ctrlKey || event.metaKey || event.altKey) this.#releaseAll(); // a shortcut may swallow the keyup
      else if (playing()) this.#press(event);
    });
    addEventListener('keyup', ({ code }) => this.held.delete(code) && directions[code] && this.walk());

    // A key that is let go over a menu or in another window sends this one nothing.
    for (const type of ['blur', 'contextmenu', 'pagehide']) addEventListener(type, () => this.#releaseAll());
    document.addEventListener('visibilitychange', () => this.#releaseAll());
    addEventListener('focusin', ({ target }) => takesKeys(target) && this.#releaseAll());
    client.on('state', ({ state }) => state === 'closed' && this.held.clear());

    // A clicked button would keep the focus, and with it Space and Enter.
    addEventListener('click', ({ target, detail }) => {
      if (detail > 0 && target instanceof Element && !takesKeys(target)) target.closest('button')?.blur();
    }, { capture: true });
  }

  /**
   * @param {string} code
   * @param {() => void} listener
   */
  on(code, listener) {
    this.#listeners.push({ code, listener });
  }

  /** Walks where the keys that are down point. */
  walk() {
    const along = (/** @type {0 | 1} */ axis) => Math.sign([...this.held].reduce((sum, key) => sum + (directions[key]?.[axis] ?? 0), 0));
    this.#client.move(along(0), along(1));
  }

  /** @param {KeyboardEvent} event */
  #press(event) {
    const { code, target } = event;
    if (code === 'Escape' && target instanceof HTMLElement && !target.closest('dialog')) target.blur();
    else if (takesKeys(target) || (target !== document.body && ['Space', 'Enter', 'NumpadEnter'].includes(code))) return;
    const listeners = this.#listeners.filter((known) => known.code === code);
    if (!directions[code] && listeners.length === 0) return;
    if (code !== 'Escape') event.preventDefault();
    if (this.held.has(code)) return;
    this.held.add(code);
    if (directions[code]) this.walk();
    if (!event.repeat) for (const { listener } of listeners) listener();
  }

  #releaseAll() {
    const walking = [...this.held].some((code) => directions[code]);
    this.held.clear();
    if (walking) this.walk();
  }
}

/** @param {EventTarget | null} target */
const takesKeys = (target) => target instanceof Element && target.closest('input, textarea, select, [contenteditable], dialog[open]') !== null;
