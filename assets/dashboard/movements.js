// Lists movements of goods, newest first: those of the open account, and the story of one unique item.
import { download, getMovements } from './api.js';
import { digitsOf, formatMoment } from './format.js';
import { PagedTable } from './loader.js';
import { byId, link, tableRow } from './page.js';

/** @import { Amount, Movement, MovementPage } from './types.js' */

/** @param {Amount} amount */
export function describeAmount({ kind, serial, count }) {
  const exact = typeof count === 'bigint' ? count : BigInt(digitsOf(count));
  return `${serial && exact === 1n ? '' : `${exact.toLocaleString('en')} `}${kind}${serial ? ` #${digitsOf(serial)}` : ''}`;
}

export class Movements extends PagedTable {
  #csv;

  /** @param {string} id what the ids of its elements start with */
  constructor(id) {
    super(id);
    this.#csv = byId(`${id}-csv`);
  }

  /** @param {string} path of the route, with a query */
  show(path) {
    this.#csv.hidden = true;
    this.fill((before) => getMovements(path, before), ({ holders, movements }) => movements.map((movement) => rowOf(movement, !holders)), ({ holders }, empty) => {
      const summary = summarise(holders, empty);
      this.#csv.hidden = empty;
      this.#csv.onclick = () => this.load(() => download(path, 'movements.csv'), () => summary);
      return summary;
    });
  }
}

/**
 * @param {MovementPage['holders']} holders only the story of an item has them
 * @param {boolean} empty
 */
function summarise(holders, empty) {
  if (!holders) return empty ? 'No goods have moved.' : '';
  if (holders.length === 0) return empty ? 'The ledger has no item with this serial. Check its digits.' : 'Nobody holds it now.';
  return holders.map((holding) => `${describeAmount(holding)} is held by ${holding.holder.label}.`).join(' ');
}

/**
 * @param {Movement} movement
 * @param {boolean} linked whether a unique item leads to its story
 */
function rowOf(movement, linked) {
  const { at, rule, serial, from, to, reason, world } = movement;
  const what = describeAmount(movement);
  return tableRow(formatMoment(at), serial && linked ? [link(what, () => showItem(digitsOf(serial)), `Story of ${what}`)] : what,
    from?.label ?? `created: ${reason ?? ''}`, to?.label ?? `destroyed: ${reason ?? ''}`, rule ? `${rule}, in ${world}` : `in ${world}`);
}

const [wanted, story] = [byId('item-serial', HTMLInputElement), new Movements('item')];

/** @param {string} serial */
function showItem(serial) {
  byId('goods', HTMLDetailsElement).open = true;
  wanted.value = serial;
  wanted.focus();
  story.show(`items/${encodeURIComponent(serial)}?`);
}

byId('find-item', HTMLFormElement).addEventListener('submit', (event) => {
  event.preventDefault();
  showItem(wanted.value.trim().replace(/^#/, ''));
});
