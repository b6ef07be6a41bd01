// Draws tick time against its budget: a bar for each second's mean tick, split by system, and a dot for its slowest.
import { blank, colour, palette, roundUp } from './canvas.js';
import { formatMicros } from './format.js';
import { byId, make } from './page.js';

/** @import { Chart, Second } from './types.js' */

const canvas = byId('chart', HTMLCanvasElement);
const zoom = byId('zoom', HTMLInputElement);
const margin = { left: 58, top: 10, bottom: 20 };

/** The system that has each colour. It keeps it for as long as it is among the costliest. */
let colourOwners = palette.map(() => '');

/**
 * The mean of a time over all the ticks of these seconds.
 * @param {(Second | null)[]} seconds
 * @param {(second: Second) => number} time
 */
export function meanOf(seconds, time) {
  const ticked = seconds.filter((second) => second !== null);
  const ticks = ticked.reduce((sum, second) => sum + second.ticks, 0);
  return ticks && ticked.reduce((sum, second) => sum + time(second) * second.ticks, 0) / ticks;
}

/** @param {Chart} chart */
export const slowestOf = (chart) => Math.max(...chart.seconds.map((second) => second?.slowest ?? 0));

/** @param {Chart} chart */
export function drawChart(chart) {
  const layers = layersOf(chart);
  showLegend(chart, layers);
  const { pen, width, height } = blank(canvas);
  const tallest = Math.max(10, ...chart.seconds.map((second) => second?.mean ?? 0));
  const top = 1.15 * (zoom.checked ? tallest : Math.max(chart.budget, Math.min(slowestOf(chart), 2 * chart.budget)));
  const floor = height - margin.bottom;
  /** @param {number} micros */
  const y = (micros) => floor - Math.min(micros / top, 1) * (floor - margin.top);

  pen.textAlign = 'right';
  for (let micros = 0; micros < top; micros += roundUp(top / 6)) {
    pen.fillStyle = colour('line');
    pen.fillRect(margin.left, Math.round(y(micros)), width, 1);
    pen.fillStyle = colour('dim');
    pen.fillText(formatMicros(micros), margin.left - 6, y(micros));
  }
  pen.fillText('now', width, height - 7);
  pen.textAlign = 'left';
  pen.fillText('2 min ago', margin.left, height - 7);

  const step = (width - margin.left) / chart.seconds.length;
  const [late, inTime] = [colour('bad'), colour('dim')];
  chart.seconds.forEach((second, i) => {
    if (!second) return;
    const x = margin.left + i * step;
    let base = 0;
    for (const { fill, time } of layers) {
      pen.fillStyle = fill;
      pen.fillRect(x, y(base), step * 0.85, y(base + time(second)) - y(base));
      base += time(second);
    }
    pen.fillStyle = second.slowest > chart.budget ? late : inTime;
    pen.fillRect(x + step * 0.425 - 1, y(second.slowest) - 1, 2, 2);
  });

  if (chart.budget < top) {
    pen.fillStyle = late;
    pen.fillRect(margin.left, Math.round(y(chart.budget)), width, 1);
    pen.textAlign = 'left';
    pen.fillText(`budget, ${formatMicros(chart.budget)}`, margin.left + 4, y(chart.budget) - 9);
  }
}

/** @typedef {{name: string, fill: string, time: (second: Second) => number}} Layer */

/**
 * A layer for each of the costliest systems, in the order that they run, and one for the rest of the tick.
 * @param {Chart} chart
 * @returns {Layer[]}
 */
function layersOf(chart) {
  const costliest = chart.systems
    .map((name, column) => ({ name, column, cost: meanOf(chart.seconds, (second) => second.systems[column]) }))
    .sort((a, b) => b.cost - a.cost)
    .slice(0, palette.length)
    .sort((a, b) => a.column - b.column);
  colourOwners = colourOwners.map((owner) => (costliest.some(({ name }) => name === owner) ? owner : ''));
  /** @type {Layer[]} */
  const named = costliest.map(({ name, column }) => {
    if (!colourOwners.includes(name)) colourOwners[colourOwners.indexOf('')] = name;
    return { name, fill: palette[colourOwners.indexOf(name)], time: (second) => second.systems[column] };
  });
  /** @param {Second} second */
  const rest = (second) => Math.max(0, named.reduce((left, layer) => left - layer.time(second), second.mean));
  return [...named, { name: 'all else', fill: '#5b6780', time: rest }];
}

/**
 * @param {Chart} chart
 * @param {Layer[]} layers
 */
function showLegend(chart, layers) {
  const items = layers.map(({ name, fill, time }) => {
    const swatch = make('i');
    swatch.style.background = fill;
    return make('li', swatch, make('span', name), make('b', formatMicros(Math.round(meanOf(chart.seconds.slice(-10), time)))));
  });
  byId('legend').replaceChildren(...items);
}
