// What the charts and the map share.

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
