// Lists the players, a page at a time, so that thousands cost the browser no more than fifty.
import { act, openAccount } from './account.js';
import { formatCount, formatMetres, formatSpan } from './format.js';
import { ban, kick } from './moderate.js';
import { byId, write } from './page.js';
import { nameOfSpace } from './spaces.js';

/** @import { Player } from './types.js' */

const pageSize = 50;
const body = byId('players', HTMLTableSectionElement);
const previous = byId('previous', HTMLButtonElement);
const next = byId('next', HTMLButtonElement);
const { compare } = new Intl.Collator(undefined, { numeric: true });

/** @type {Record<string, (a: Player, b: Player) => number>} */
const orders = {
  name: (a, b) => compare(a.name, b.name),
  status: (a, b) => compare(statusOf(a), statusOf(b)),
  duration: (a, b) => (a.duration ?? -1) - (b.duration ?? -1),
  address: (a, b) => compare(a.address, b.address),
};

/** @type {Player[]} */
let listed = [];
/** @type {Map<number, HTMLTableRowElement>} A row stays with its player, so a click cannot land on another. */
let rows = new Map();
let [page, order, direction] = [0, 'name', 1];

/** @param {Player} player */
export const statusOf = (player) => (player.state === 'playing' ? player.status : player.state);

/** @param {Player[]} players */
export function showPlayers(players) {
  listed = players.sort((a, b) => direction * orders[order](a, b) || a.id - b.id);
  page = Math.max(0, Math.min(page, Math.ceil(listed.length / pageSize) - 1));
  const first = page * pageSize;
  const shown = listed.slice(first, first + pageSize);

  const earlier = rows;
  rows = new Map(shown.map((player) => [player.id, fill(earlier.get(player.id) ?? newRow(), player)]));
  for (const [id, row] of earlier) if (!rows.has(id)) row.remove();
  [...rows.values()].forEach((row, i) => body.rows[i] === row || body.insertBefore(row, body.rows[i] ?? null));

  const range = `${formatCount(first + 1)}–${formatCount(first + shown.length)} of ${formatCount(listed.length)}`;
  write('shown', listed.length ? range : 'none to show');
  previous.hidden = next.hidden = listed.length <= pageSize;
  previous.disabled = page === 0;
  next.disabled = first + pageSize >= listed.length;
}

const newRow = () => /** @type {HTMLTableRowElement} */ (byId('row', HTMLTemplateElement).content.children[0].cloneNode(true));

/**
 * @param {HTMLTableRowElement} row
 * @param {Player} player
 */
function fill(row, player) {
  const [, status, duration, address, position] = row.cells;
  const [open, kickButton, banButton] = row.querySelectorAll('button');
  const who = { id: player.id, name: player.name };
  write(open.children[0], who.name);
  Object.assign(open, { ariaLabel: `Account of ${who.name}`, onclick: () => openAccount(who) });
  Object.assign(kickButton, { ariaLabel: `Kick ${who.name}`, onclick: () => act(who, kick(who)) });
  Object.assign(banButton, { ariaLabel: `Ban ${who.name}`, onclick: () => act(who, ban(who)) });
  status.children[0].className = `badge ${player.status}`;
  write(status.children[0], statusOf(player));
  write(duration, player.duration === null ? '' : formatSpan(player.duration));
  write(address, (address.title = player.address));
  const where = player.space ? ` in ${nameOfSpace(player.space)}` : '';
  write(position, player.position?.map((axis) => formatMetres(Number(axis))).join(', ').concat(where) ?? '');
  position.title = player.position ? `${player.position.join(', ')} mm${where}` : '';
  return row;
}

/** @param {number} number */
export function turnTo(number) {
  page = number;
  showPlayers(listed);
}

previous.addEventListener('click', () => turnTo(page - 1));
next.addEventListener('click', () => turnTo(page + 1));

for (const heading of document.querySelectorAll('th')) {
  const key = heading.querySelector('button')?.dataset.sort;
  if (!key) continue;
  if (key === order) heading.ariaSort = 'ascending';
  heading.addEventListener('click', () => {
    [order, direction] = [key, key === order ? -direction : 1];
    document.querySelector('[aria-sort]')?.removeAttribute('aria-sort');
    heading.ariaSort = direction > 0 ? 'ascending' : 'descending';
    turnTo(0);
  });
}
