// Lists the audit trail, newest first.
import { getTrail } from './api.js';
import { Loader, element, formatMoment, tableRow } from './page.js';

/** @import { Entry } from './types.js' */

export class Trail {
  #rows;
  #more;
  #loader;

  /** @param {string} id what the ids of its elements start with */
  constructor(id) {
    this.#rows = element(`${id}-rows`, HTMLTableSectionElement);
    this.#more = element(`${id}-more`, HTMLButtonElement);
    this.#loader = new Loader(`${id}-status`);
  }

  /** @param {number} player 0 for everyone and the world */
  show(player, before = 0) {
    if (!before) this.#rows.replaceChildren();
    this.#more.hidden = !before;
    this.#loader.load(() => getTrail(player, before), ({ entries, next }) => {
      this.#rows.append(...entries.map((entry) => rowOf(entry, !player)));
      this.#more.hidden = !next;
      this.#more.onclick = () => this.show(player, next);
      return this.#rows.rows.length ? '' : 'Nothing has been entered.';
    });
  }
}

/**
 * @param {Entry} entry
 * @param {boolean} named
 */
function rowOf({ at, action, player, name, detail, by, from, reason, world }, named) {
  // These two end with a time in UTC. Other details may be players' text, which stays as it is.
  if (action === 'ban' || action === 'restore') detail = detail?.replace(/\S+Z$/, (time) => formatMoment(Date.parse(time)));
  const whom = named && player ? ` ${name ?? ''} (${player})` : '';
  return tableRow(formatMoment(at), `${action}${whom}${detail ? `: ${detail}` : ''}`, `${by}${from ? ` at ${from}` : ''}${world ? `, in ${world}` : ''}`, reason ?? '');
}

const [section, whole] = [element('trail', HTMLDetailsElement), new Trail('trail')];
section.addEventListener('toggle', () => section.open && whole.show(0));
element('trail-refresh', HTMLButtonElement).addEventListener('click', () => whole.show(0));
