// Small helpers for elements, canvases and numbers.
import { Outage, Unauthorized } from './api.js';

/**
 * @template {HTMLElement} T
 * @param {string} id
 * @param {new () => T} kind
 */
export function element(id, kind) {
  const found = document.getElementById(id);
  if (!(found instanceof kind)) throw new Error(`the page has no ${kind.name} #${id}`);
  return found;
}

/**
 * Sets an element's text. Unchanged text is left alone, so that a selection survives an update.
 * @param {string | Element} target an element or its id
 * @param {string} text
 */
export function write(target, text) {
  const node = typeof target === 'string' ? element(target, HTMLElement) : target;
  if (node.textContent !== text) node.textContent = text;
}

/**
 * @param {string} tag
 * @param {(string | Node)[]} children
 */
export function make(tag, ...children) {
  const made = document.createElement(tag);
  made.append(...children);
  return made;
}

/**
 * @param {string} text
 * @param {() => void} onClick
 * @param {string} [label] for those who cannot see its row
 */
export const button = (text, onClick, label) => Object.assign(make('button', text), { onclick: onClick, ariaLabel: label ?? null });

/** @param {(string | Node[])[]} cells each a text, or buttons */
export const tableRow = (...cells) => make('tr', ...cells.map((cell) => (typeof cell === 'string' ? make('td', make('bdi', cell)) : make('td', ...cell))));

const retryTime = 2000; // milliseconds

/**
 * Fills one part of the page from the server. Only the latest answer counts, and a wait or a failure is shown.
 * It asks again for as long as an outage lasts, so that no error outlives its cause.
 */
export class Loader {
  #status;
  /** @type {object | undefined} */
  #latest;

  /** @param {string} id of the element that says how it stands */
  constructor(id) {
    this.#status = element(id, HTMLElement);
  }

  /**
   * @template T
   * @param {() => Promise<T>} request
   * @param {(answer: T) => string} show returns what to say of it
   */
  async load(request, show, waiting = 'Loading…', failed = 'Cannot show this: ') {
    const turn = (this.#latest = {});
    this.#say(waiting);
    while (this.#latest === turn) {
      try {
        const answer = await request();
        if (this.#latest === turn) this.#say(show(answer));
        return;
      } catch (error) {
        const passing = error instanceof Outage || error instanceof Unauthorized;
        if (this.#latest === turn) this.#say(`${failed}${describe(error)}${passing ? '. Trying again…' : ''}`, true);
        if (!passing) return;
      }
      await new Promise((resolve) => setTimeout(() => requestAnimationFrame(resolve), retryTime)); // a hidden tab asks for nothing
    }
  }

  abandon() {
    this.#latest = undefined;
    this.#say('');
  }

  /** @param {string} text */
  #say(text, failed = false) {
    write(this.#status, text);
    this.#status.classList.toggle('bad', failed);
  }
}

/** What the page's address says is open, so that it outlasts a reload and can be sent to a colleague. @param {string} key */
export const recall = (key) => new URLSearchParams(location.search).get(key);

/**
 * @param {string} key
 * @param {string | null} value
 */
export function remember(key, value) {
  const url = new URL(location.href);
  if (value === null) url.searchParams.delete(key);
  else url.searchParams.set(key, value);
  history.replaceState(null, '', url);
}

/**
 * Clears a canvas and readies it for drawing in CSS pixels.
 * @param {HTMLCanvasElement} canvas
 */
export function blank(canvas) {
  const { clientWidth: width, clientHeight: height } = canvas;
  canvas.width = width * devicePixelRatio;
  canvas.height = height * devicePixelRatio;
  const pen = /** @type {CanvasRenderingContext2D} */ (canvas.getContext('2d'));
  pen.scale(devicePixelRatio, devicePixelRatio);
  pen.font = '12px system-ui, sans-serif';
  pen.textBaseline = 'middle';
  return { pen, width, height };
}

/** For the layers of a chart. */
export const palette = ['#5b9cf5', '#5cc8a0', '#f0b84d', '#c58af0', '#f08f5c', '#58c7de', '#e77fb3', '#b5cc5a'];

/** A colour of the style sheet. @param {'line' | 'dim' | 'good' | 'warn' | 'bad'} name */
export const colour = (name) => getComputedStyle(document.documentElement).getPropertyValue(`--${name}`);

/** The least of 1, 2, 5, 10, 20… that is at least this. @param {number} value */
export function roundUp(value) {
  const power = 10 ** Math.floor(Math.log10(value));
  return power * ([1, 2, 5].find((step) => step * power >= value) ?? 10);
}

/** @param {number} count */
export const formatCount = (count) => count.toLocaleString('en');

/** @param {number} micros */
export const formatMicros = (micros) => `${Number((micros / 1000).toPrecision(3))} ms`;

/** @param {number} millimetres */
export function formatMetres(millimetres) {
  const metres = millimetres / 1000;
  return Math.abs(metres) < 1e7 ? String(Number(metres.toFixed(1))) : metres.toExponential(2);
}

/** @param {number} millis */
export function formatSpan(millis) {
  const seconds = Math.floor(millis / 1000);
  if (seconds < 60) return `${seconds} s`;
  if (seconds < 3600) return `${Math.floor(seconds / 60)} min ${seconds % 60} s`;
  return `${Math.floor(seconds / 3600)} h ${Math.floor(seconds / 60) % 60} min`;
}

/** The digits of a number that may be too large for JavaScript. @param {unknown} number */
export const digitsOf = (number) => JSON.stringify(number);

/** In the browser's time zone. @param {number} unixMillis */
export const formatMoment = (unixMillis) => new Date(unixMillis).toLocaleString(undefined, { dateStyle: 'medium', timeStyle: 'medium' });

/** @param {unknown} error */
export const describe = (error) => (error instanceof Error ? error.message : String(error));
