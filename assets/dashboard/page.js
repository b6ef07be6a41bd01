// Small helpers for elements, canvases and numbers.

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

/** @param {unknown} error */
export const describe = (error) => (error instanceof Error ? error.message : String(error));
