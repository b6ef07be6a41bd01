// Shows what a player owns and where it is: its stored save, or an earlier version, as a tree.
import { getVersion } from './api.js';
import { digitsOf, formatCount, formatMetres, formatMoment } from './format.js';
import { Loader } from './loader.js';
import { describeAmount } from './movements.js';
import { button, byId, make, note, write } from './page.js';
import { lookUpSpace, splitPosition } from './spaces.js';
import { describeBinding } from './worlds.js';

/** @import { Account, Amount, Save, Saved, Version } from './types.js' */

const branchesAtOnce = 100;
const maxGoods = 30;
const facts = byId('save-facts');
const tree = byId('save-tree');
const back = byId('save-back', HTMLButtonElement);
const loader = new Loader('save-status');

/**
 * @param {Account} account
 * @param {Version} [version] in place of the stored save
 */
export function showSave(account, version) {
  write('save-title', version ? `Version ${version.id}, of ${formatMoment(version.at)}` : 'Stored save');
  Object.assign(back, { hidden: !version, onclick: () => showSave(account) });
  facts.replaceChildren();
  tree.replaceChildren();
  if (version) byId('save-title').focus();
  loader.load(/** @returns {Promise<Saved>} */ async () => (version ? getVersion(account, version.id) : account), ({ save, damagedSave }) => {
    if (!save && !damagedSave) return 'There is no save, as the player has not entered a world yet.';
    if (!save || !isBranch(save)) return 'This save is damaged, and nobody can log in with it. Restore a version from the history.';
    const { components, ...rest } = save;
    showFacts(save);
    const present = Object.entries(components ?? {}).filter(([, stored]) => stored?.data !== undefined);
    tree.replaceChildren(listOf([...present.map(([name, stored]) => /** @type {[string, unknown]} */ ([name, stored?.data])), ...Object.entries(rest)], present.length));
    return account.world && !version ? 'The player is online, so this is as of the last checkpoint.' : '';
  });
}

/** @param {Save} save */
function showFacts({ world, arriving, position, home, components }) {
  const goods = Object.values(components ?? {}).flatMap((stored) => (Array.isArray(stored?.goods) ? stored.goods : []));
  const rows = { 'Bound to': typeof world === 'string' && world && bindingOf(world, arriving), Where: placeOf(position), 'Last in the main space': placeOf(home), Owns: goods.length > 0 && describeGoods(goods) };
  facts.replaceChildren(...Object.entries(rows).flatMap(([term, value]) => (value ? [make('div', make('dt', term), make('dd', value))] : [])));
}

/**
 * @param {string} world
 * @param {unknown} arriving
 */
function bindingOf(world, arriving) {
  const binding = make('span', `The world ${world}${arriving ? ' (not arrived yet)' : ''}`);
  describeBinding(world).then((state) => binding.append(state), () => {}); // the name alone is still true
  return binding;
}

/** Adds up what several components hold. @param {Amount[]} goods */
function describeGoods(goods) {
  /** @type {Map<string, Amount>} */
  const sums = new Map();
  for (const amount of goods) {
    const key = digitsOf([amount.kind, amount.serial]);
    const earlier = sums.get(key)?.count ?? 0;
    sums.set(key, { ...amount, count: BigInt(earlier) + BigInt(digitsOf(amount.count)) });
  }
  const all = [...sums.values()].map(describeAmount);
  return make('bdi', all.slice(0, maxGoods).join('; ') + (all.length > maxGoods ? `; and ${formatCount(all.length - maxGoods)} more` : ''));
}

/** @param {unknown} position */
function placeOf(position) {
  if (!Array.isArray(position) || position.length !== 3 || !position.every((axis) => /^-?\d+$/.test(axis))) return undefined;
  const { axes, space } = splitPosition(position);
  const place = make('span', `${axes.map(formatMetres).join(', ')} m`);
  if (space) lookUpSpace(space).then((name) => place.append(` in ${name}`));
  return place;
}

/** A whole number that is kept as it was written is an object too, but has no prototype. @type {(value: unknown) => value is object} */
const isBranch = (value) => value instanceof Object;

/**
 * Branches are filled only when they are opened, since a save may have megabytes.
 * @param {[string, unknown][]} entries
 * @param {number} [opened] how many of the first are open at the start, if they are short
 */
function listOf(entries, opened = 0) {
  const list = make('ul');
  const addFrom = (/** @type {number} */ first) => {
    const next = first + branchesAtOnce;
    list.append(...entries.slice(first, next).map(([name, value], i) => make('li', nodeOf(name, value, first + i < opened))));
    if (next >= entries.length) return;
    const more = list.appendChild(make('li', button(`Show more of these ${formatCount(entries.length)}`, () => {
      more.remove();
      addFrom(next);
    })));
  };
  addFrom(0);
  return list;
}

/**
 * @param {string} name
 * @param {unknown} value
 * @param {boolean} open
 */
function nodeOf(name, value, open) {
  const entries = isBranch(value) ? Object.entries(value) : [];
  const label = Object.assign(make('bdi', name), { className: 'key' });
  if (entries.length === 0 || (entries.length <= 3 && Array.isArray(value) && !value.some(isBranch))) return make('span', label, ': ', make('bdi', JSON.stringify(value)));
  const size = note(Array.isArray(value) ? ` [${formatCount(entries.length)}]` : ` {${formatCount(entries.length)}}`);
  const branch = Object.assign(make('details', make('summary', label, size)), { open: open && entries.length <= 10 });
  branch.addEventListener('toggle', () => branch.append(listOf(entries)), { once: true });
  return branch;
}
