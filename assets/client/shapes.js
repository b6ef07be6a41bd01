/**
 * @param {CanvasRenderingContext2D} pen
 * @param {string} colour
 * @param {number} x
 * @param {number} y
 * @param {number} radius
 * @param {number} [radiusY]
 */
export function oval(pen, colour, x, y, radius, radiusY = radius) {
  pen.fillStyle = colour;
  pen.beginPath();
  pen.ellipse(x, y, radius, radiusY, 0, 0, 2 * Math.PI);
  pen.fill();
}

/**
 * Draws a line of text on a rounded plate.
 * @param {CanvasRenderingContext2D} pen
 * @param {string} text
 * @param {number} x
 * @param {number} y
 * @param {{font: string, ink: string, paper: string, height: number, within?: number}} style
 *   It is moved to lie within that distance of x = 0, as far as it can and still cover x.
 */
export function plate(pen, text, x, y, { font, ink, paper, height, within = Infinity }) {
  pen.font = `${font} ui-rounded, system-ui, sans-serif`;
  pen.textAlign = 'center';
  pen.textBaseline = 'middle';
  const width = pen.measureText(text).width + height * 0.8;
  const overhang = Math.max(0, Math.abs(x) + width / 2 - within);
  const middle = x - Math.sign(x) * Math.min(overhang, Math.max(0, width / 2 - height * 0.7));
  pen.fillStyle = paper;
  pen.beginPath();
  pen.roundRect(middle - width / 2, y - height / 2, width, height, height / 2.4);
  pen.fill();
  pen.fillStyle = ink;
  pen.fillText(text, middle, y + 1);
}
