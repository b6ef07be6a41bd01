// Draws the players from above, framing those that the search finds.
import { blank, colour, roundUp } from './canvas.js';
import { formatMetres } from './format.js';
import { byId, write } from './page.js';

/** @import { Player } from './types.js' */

const canvas = byId('map', HTMLCanvasElement);
const maxLabels = 20;
const minSpan = 30_000; // millimetres

/** @type {{name: string, x: number, y: number}[]} In pixels. */
let drawn = [];

/**
 * The name of the player under the pointer.
 * @param {MouseEvent} event
 */
export function playerAt({ offsetX, offsetY }) {
  let [nearest, reach] = ['', 10];
  for (const { name, x, y } of drawn) {
    const distance = Math.hypot(x - offsetX, y - offsetY);
    if (distance < reach) [nearest, reach] = [name, distance];
  }
  return nearest;
}

canvas.addEventListener('pointermove', (event) => {
  canvas.title = playerAt(event);
  canvas.style.cursor = canvas.title ? 'pointer' : '';
});

/**
 * @param {Player[]} players
 * @param {Set<Player>} found
 */
export function drawMap(players, found) {
  const { pen, width, height } = blank(canvas);
  if (width === 0) return; // as while a window is being resized
  const placed = players.flatMap((player) =>
    player.position ? [{ player, x: BigInt(player.position[0]), y: BigInt(player.position[1]) }] : []);
  const framed = placed.filter(({ player }) => found.has(player));
  const [dim, good, warn] = [colour('dim'), colour('good'), colour('warn')];
  drawn = [];
  pen.fillStyle = dim;
  pen.textAlign = 'center';
  if (framed.length === 0) {
    write('map-centre', '');
    pen.fillText(placed.length ? 'Nobody in the world matches' : 'Nobody is in the world', width / 2, height / 2);
    return;
  }

  const across = extent(framed.map(({ x }) => x));
  const down = extent(framed.map(({ y }) => y));
  const scale = Math.min((0.85 * width) / across.span, (height - 44) / down.span); // with room for labels
  const cell = roundUp(40 / scale);
  write('map-centre', `centre ${formatMetres(Number(across.centre))}, ${formatMetres(Number(down.centre))} · grid ${formatMetres(cell)} m`);
  pen.fillStyle = colour('line');
  for (const x of gridLines(across.centre, cell, scale, width)) pen.fillRect(x, 0, 1, height);
  for (const y of gridLines(down.centre, cell, scale, height)) pen.fillRect(0, y, width, 1);

  for (const spot of placed) {
    // Subtracting as BigInt first keeps the map exact however far it is from the origin.
    const x = width / 2 + Number(spot.x - across.centre) * scale;
    const y = height / 2 + Number(spot.y - down.centre) * scale;
    const { name, status } = spot.player;
    drawn.push({ name, x, y });
    const isFound = found.has(spot.player);
    const standsOut = isFound && framed.length <= 200;
    pen.globalAlpha = isFound ? 1 : 0.25;
    pen.fillStyle = isFound ? { active: good, stale: warn, dead: dim }[status] : dim;
    pen.beginPath();
    pen.arc(x, y, standsOut ? 3.5 : 1.5, 0, 2 * Math.PI);
    pen.fill();
    if (isFound && framed.length <= maxLabels) pen.fillText(name, x, y - 12);
  }
}

/** @param {bigint[]} values */
function extent(values) {
  const least = values.reduce((a, b) => (a < b ? a : b));
  const most = values.reduce((a, b) => (a > b ? a : b));
  return { centre: (least + most) / 2n, span: Math.max(Number(most - least), minSpan) };
}

/**
 * The pixels, along one axis, at which the coordinate is a multiple of the cell.
 * @param {bigint} centre
 * @param {number} cell
 * @param {number} scale
 * @param {number} length
 */
function* gridLines(centre, cell, scale, length) {
  const step = cell * scale;
  const first = (length / 2 - Number(centre % BigInt(Math.ceil(cell))) * scale) % step;
  for (let at = first; at < length; at += step) yield Math.round(at);
}
