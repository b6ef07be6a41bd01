// Charts how much of one kind of goods entered the game on each day, above the line, and left it, below, by reason.
import { download, getTotals } from './api.js';
import { blank, colour, palette, roundUp } from './canvas.js';
import { Loader } from './loader.js';
import { byId, make, tableRow } from './page.js';

/** @import { Total, Totals } from './types.js' */

const section = byId('goods', HTMLDetailsElement);
const kind = byId('goods-kind', HTMLSelectElement);
const days = byId('goods-days', HTMLSelectElement);
const body = byId('goods-body');
const canvas = byId('goods-chart', HTMLCanvasElement);
const loader = new Loader('goods-status');
const margin = { left: 52, top: 10, bottom: 26 };
const dayMillis = 24 * 60 * 60 * 1000;
const brief = new Intl.NumberFormat('en', { notation: 'compact' });

/** @typedef {{reason: string, fill: string, minted: bigint, burned: bigint, totals: Total[]}} Layer */

let redraw = () => {};

const path = () => `goods?${new URLSearchParams({ kind: kind.value, days: days.value })}`;

async function fetchTotals() {
  const answer = await getTotals(path());
  const chosen = answer.kinds.includes(kind.value) ? kind.value : answer.kinds.find((name) => name) ?? '';
  const changed = chosen !== kind.value;
  kind.replaceChildren(...answer.kinds.map((name) => new Option(name, name, false, name === chosen)));
  return changed ? getTotals(path()) : answer;
}

function load() {
  loader.load(fetchTotals, (answer) => {
    const layers = layersOf(answer.totals);
    body.hidden = layers.length === 0;
    byId('goods-rows').replaceChildren(...layers.map(({ reason, fill, minted, burned }) => {
      const swatch = make('i');
      swatch.style.background = fill;
      return tableRow([swatch, make('bdi', reason)], minted ? `+${minted.toLocaleString('en')}` : '', burned ? `−${burned.toLocaleString('en')}` : '');
    }));
    redraw = () => draw(answer, layers);
    redraw();
    const net = layers.reduce((sum, layer) => sum + layer.minted - layer.burned, 0n);
    return layers.length ? `${net < 0n ? `${(-net).toLocaleString('en')} fewer` : `${net.toLocaleString('en')} more`} in the game than before ${answer.since}. These days are in UTC.`
      : 'No goods have entered or left the game in these days.';
  });
}

/** One for each reason, the largest first. @param {Total[]} totals @returns {Layer[]} */
function layersOf(totals) {
  /** @type {Map<string, Layer>} */
  const layers = new Map();
  for (const total of totals) {
    const layer = layers.get(total.reason) ?? { reason: total.reason, fill: '', minted: 0n, burned: 0n, totals: [] };
    layer.minted += BigInt(total.minted);
    layer.burned += BigInt(total.burned);
    layer.totals.push(total);
    layers.set(total.reason, layer);
  }
  return [...layers.values()]
    .sort((a, b) => Number(b.minted + b.burned - a.minted - a.burned))
    .map((layer, i) => ({ ...layer, fill: palette[i] ?? '#5b6780' }));
}

/**
 * @param {Totals} totals
 * @param {Layer[]} layers
 */
function draw({ since, until }, layers) {
  /** @param {string} day */
  const column = (day) => (Date.parse(day) - Date.parse(since)) / dayMillis;
  const count = column(until) + 1;
  const [above, below] = [Array(count).fill(0), Array(count).fill(0)];
  const bars = layers.flatMap(({ fill, totals }) => totals.flatMap(({ day, minted, burned }) => {
    const i = column(day);
    return [{ fill, i, from: above[i], to: (above[i] += Number(minted)) }, { fill, i, from: below[i], to: (below[i] -= Number(burned)) }];
  }));
  const line = Math.max(1, roundUp(Math.max(1, Math.max(...above) - Math.min(...below)) / 6));
  const [top, bottom] = [Math.max(1, Math.ceil(Math.max(...above) / line)), Math.floor(Math.min(...below) / line)];

  const { pen, width, height } = blank(canvas);
  /** @param {number} amount */
  const y = (amount) => margin.top + ((top - amount / line) / (top - bottom)) * (height - margin.top - margin.bottom);
  pen.textAlign = 'right';
  for (let n = bottom; n <= top; n++) {
    pen.fillStyle = colour(n ? 'line' : 'dim');
    pen.fillRect(margin.left, Math.round(y(n * line)), width, 1);
    pen.fillStyle = colour('dim');
    pen.fillText(brief.format(n * line || 0), margin.left - 6, y(n * line), margin.left - 6);
  }
  pen.fillText(until, width, height - 7);
  pen.textAlign = 'left';
  pen.fillText(since, margin.left, height - 7);
  const step = (width - margin.left) / count;
  for (const { fill, i, from, to } of bars) {
    pen.fillStyle = fill;
    pen.fillRect(margin.left + i * step, y(from), step * 0.85, y(to) - y(from));
  }
}

section.addEventListener('toggle', () => section.open && load());
kind.addEventListener('change', load);
days.addEventListener('change', load);
byId('goods-refresh', HTMLButtonElement).addEventListener('click', load);
byId('goods-csv', HTMLButtonElement).addEventListener('click', () => loader.load(() => download(`goods?days=${days.value}`, 'goods.csv'), () => 'Saved the totals of all kinds.'));
addEventListener('resize', () => redraw());
