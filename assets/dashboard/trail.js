// Lists the audit trail, newest first.
import { getTrail } from './api.js';
import { formatMoment } from './format.js';
import { PagedTable } from './loader.js';
import { byId, tableRow } from './page.js';

/** @import { Entry } from './types.js' */

export class Trail extends PagedTable {
  /** @param {number} player 0 for everyone and the world */
  show(player) {
    this.fill((before) => getTrail(player, before), ({ entries }) => entries.map((entry) => rowOf(entry, !player)), (_, empty) => (empty ? 'Nothing has been entered.' : ''));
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

const [section, whole] = [byId('trail', HTMLDetailsElement), new Trail('trail')];
section.addEventListener('toggle', () => section.open && whole.show(0));
byId('trail-refresh', HTMLButtonElement).addEventListener('click', () => whole.show(0));
