// Lists movements of goods, newest first: those of the open account, and the story of one unique item.
import { download, getMovements } from './api.js';
import { Loader, button, digitsOf, element, formatMoment, make, tableRow } from './page.js';

/** @import { Amount, Movement } from './types.js' */

/** @param {Amount} amount */
export function describeAmount({ kind, serial, count }) {
  const exact = typeof count === 'bigint' ? count : BigInt(digitsOf(count));
  return `${serial && exact === 1n ? '' : `${exact.toLocaleString('en')} `}${kind}${serial ? ` #${digitsOf(serial)}` : ''}`;
}

export class Movements {
  #rows;
  #more;
  #csv;
  #loader;

  /** @param {string} id what the ids of its elements start with */
  constructor(id) {
    this.#rows = element(`${id}-rows`, HTMLTableSectionElement);
    this.#more = element(`${id}-more`, HTMLButtonElement);
    this.#csv = element(`${id}-csv`, HTMLButtonElement);
    this.#loader = new Loader(`${id}-status`);
  }

  /** @param {string} path of the route, with a query */
  show(path, before = 0) {
    if (!before) this.#rows.replaceChildren();
    this.#more.hidden = this.#csv.hidden = !before;
    this.#loader.load(() => getMovements(path, before), ({ holders, movements, next }) => {
      this.#rows.append(...movements.map((movement) => rowOf(movement, !holders)));
      const held = holders?.map((holding) => `${describeAmount(holding)} is held by ${holding.holder.label}.`).join(' ');
      const unheld = this.#rows.rows.length ? 'Nobody holds it now.' : 'The ledger has no item with this serial. Check its digits.';
      const summary = held === '' ? unheld : held ?? (this.#rows.rows.length ? '' : 'No goods have moved.');
      this.#more.hidden = !next;
      this.#more.onclick = () => this.show(path, next);
      this.#csv.hidden = !this.#rows.rows.length;
      this.#csv.onclick = () => this.#loader.load(() => download(path, 'movements.csv'), () => summary);
      return summary;
    });
  }
}

/**
 * @param {Movement} movement
 * @param {boolean} linked whether a unique item leads to its story
 */
function rowOf(movement, linked) {
  const { at, rule, serial, from, to, reason, world } = movement;
  const what = describeAmount(movement);
  const link = Object.assign(button('', () => showItem(digitsOf(serial)), `Story of ${what}`), { className: 'link' });
  link.append(make('bdi', what));
  return tableRow(formatMoment(at), serial && linked ? [link] : what,
    from?.label ?? `created: ${reason ?? ''}`, to?.label ?? `destroyed: ${reason ?? ''}`, rule ? `${rule}, in ${world}` : `in ${world}`);
}

const [wanted, story] = [element('item-serial', HTMLInputElement), new Movements('item')];

/** @param {string} serial */
function showItem(serial) {
  element('goods', HTMLDetailsElement).open = true;
  wanted.value = serial;
  wanted.focus();
  story.show(`items/${encodeURIComponent(serial)}?`);
}

element('find-item', HTMLFormElement).addEventListener('submit', (event) => {
  event.preventDefault();
  showItem(wanted.value.trim().replace(/^#/, ''));
});
