// Lists the letters that wait, to re-address or delete.
import { getLetters } from './api.js';
import { confirmChange } from './confirm.js';
import { formatCount, formatMoment } from './format.js';
import { Loader } from './loader.js';
import { button, byId, tableRow } from './page.js';
import { Search } from './search.js';

/** @import { Letter, Who } from './types.js' */

const longestExcerpt = 300; // characters of a body, in a dialog
const section = byId('letters', HTMLDetailsElement);
const owner = byId('letters-of', HTMLInputElement);
const more = byId('more-letters', HTMLButtonElement);
const rows = byId('letter-rows', HTMLTableSectionElement);
const loader = new Loader('letters-shown');
const search = new Search('letter-matches', list);

/** @type {Who | undefined} Whose letters they are, whatever has been typed since. */
let listed;

/** The list stands still until it is asked for again, so that no row moves under a click. @param {Who | undefined} of */
function list(of, after = 0) {
  listed = of;
  rows.replaceChildren();
  more.hidden = true;
  loader.load(() => getLetters(of, after), (page) => {
    rows.replaceChildren(...page.letters.map(rowOf));
    more.hidden = !page.next;
    more.onclick = () => list(of, page.next);
    return `${formatCount(page.letters.length)} shown${of ? ` for ${of.name}` : ''}, of ${formatCount(page.waiting)} in all, as of ${new Date().toLocaleTimeString()}`;
  });
}

/** @param {Who} who */
export function showLettersOf(who) {
  search.clear();
  section.open = true;
  owner.value = who.name;
  owner.focus();
  list(who);
}

/** @param {Letter} letter */
const addressee = ({ world, name, player }) => (world ? `the world ${world}` : name ?? `player ${player}, who has no account`);

/** @type {Record<string, string>} Why a letter was set aside or returned. */
const causes = {
  'no account': 'its player has no account',
  expired: 'it expired',
  repeat: 'its addressee was already sent a letter with its key',
  restored: 'a restored save has already had a letter with its key',
  operator: 'an operator set it aside',
};

/** @param {string} cause */
const explain = (cause) => causes[cause] ?? cause.replace(/^sent back/, 'the game sent it back');

/** @param {Letter} letter */
function describeWait({ waitsFor, setAside = '', notBefore = 0, expires, returned }) {
  const wait = {
    operator: `Waits for you, as ${explain(setAside)}. Re-address or delete it.`,
    time: `Waits until ${formatMoment(notBefore)}.`,
    player: 'Waits for its player to log in.',
    world: 'Waits for its world, which is not running.',
    game: 'Waits for the game to accept it. If it stays, its handler is refusing or failing it, or it is a job under way.',
  }[waitsFor];
  return wait + (expires && !setAside ? ` It expires on ${formatMoment(expires)}.` : '') + (returned ? ` It was returned to its sender, as ${explain(returned)}.` : '');
}

/** @param {Letter} letter */
function rowOf(letter) {
  const { id } = letter;
  const body = letter.body === null ? 'damaged' : JSON.stringify(letter.body);
  const about = { object: `letter ${id}, the ${letter.type} to ${addressee(letter)}`, after: () => list(listed) };
  const which = `It was posted on ${formatMoment(letter.posted)}, and holds ${body.length > longestExcerpt ? `${body.slice(0, longestExcerpt)}…` : body}`;
  const readdress = () => confirmChange({
    ...about, verb: 'Re-address', effect: which, warning: 'All that it carries goes to the new addressee.', fields: ['addressee'],
    request: ({ kind, to }) => ['PUT', `letters/${id}/to`, { [kind]: to }],
    done: ({ kind, to }) => `Re-addressed letter ${id} to ${kind === 'world' ? 'the world ' : ''}${to}.`,
  });
  const remove = () => confirmChange({
    ...about, verb: 'Delete', effect: which, warning: 'All that it carries is lost for good.',
    request: () => ['DELETE', `letters/${id}`],
    done: () => `Deleted letter ${id}.`,
  });
  return tableRow(addressee(letter), `${letter.type} ${id}`, formatMoment(letter.posted), describeWait(letter), body,
    [button('Re-address', readdress, `Re-address letter ${id}`), button('Delete', remove, `Delete letter ${id}`)]);
}

section.addEventListener('toggle', () => section.open && list(listed));
byId('find-letters', HTMLFormElement).addEventListener('submit', (event) => {
  event.preventDefault();
  search.clear();
  if (owner.value.trim()) search.find(owner.value.trim());
  else list(undefined);
});
