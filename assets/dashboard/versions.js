// Lists the earlier versions of a save, and what differs between two.
import { getDifference, getVersions } from './api.js';
import { formatCount, formatMoment } from './format.js';
import { Loader } from './loader.js';
import { button, byId, tableRow } from './page.js';
import { showSave } from './save.js';

/** @import { Account, Version, Who } from './types.js' */

/** @type {Record<string, string>} */
const causes = { login: 'At a login', interval: 'In play', logout: 'At a logout', replaced: 'Replaced by an operator' };

const rows = byId('version-rows', HTMLTableSectionElement);
const comparison = byId('compare', HTMLFormElement);
const from = byId('compare-from', HTMLSelectElement);
const to = byId('compare-to', HTMLSelectElement);
const changeRows = byId('change-rows', HTMLTableSectionElement);
const [listing, comparing] = [new Loader('versions-status'), new Loader('changes-status')];

/**
 * @param {Account} who
 * @param {(version: Version) => void} restore
 */
export function showVersions(who, restore) {
  rows.replaceChildren();
  changeRows.replaceChildren();
  comparing.abandon();
  comparison.hidden = true;
  listing.load(() => getVersions(who), ({ versions }) => {
    /** @param {Version} version */
    const sinceThen = (version) => {
      [from.value, to.value] = [String(version.id), ''];
      compare(who);
      comparison.scrollIntoView({ block: 'nearest' });
    };
    rows.replaceChildren(...versions.map((version) => tableRow(String(version.id), formatMoment(version.at), causes[version.cause] ?? version.cause, [
      button('View', () => showSave(who, version), `View version ${version.id}`),
      button('Changes', () => sinceThen(version), `Changes since version ${version.id}`),
      button('Restore', () => restore(version), `Restore version ${version.id}`),
    ])));
    const options = () => versions.map(({ id, at }) => new Option(`${id}: ${formatMoment(at)}`, String(id)));
    from.replaceChildren(...options());
    to.replaceChildren(new Option('The stored save', ''), ...options());
    comparison.hidden = versions.length === 0;
    comparison.onchange = () => compare(who);
    comparison.onsubmit = (event) => {
      event.preventDefault();
      compare(who);
    };
    return versions.length ? '' : 'No version has been kept.';
  });
}

/** @param {unknown} value */
const shown = (value) => (value === undefined ? '(absent)' : JSON.stringify(value));

/** @param {Who} who */
function compare(who) {
  const between = `from version ${from.value} to ${to.value ? `version ${to.value}` : 'the stored save'}`;
  const [older, newer] = [from.value, to.value];
  changeRows.replaceChildren();
  comparing.load(() => getDifference(who, older, newer), ({ changes, more }) => {
    changeRows.replaceChildren(...changes.map((change) => tableRow(change.path.replace(/^\/(components\/)?/, ''), shown(change.from), shown(change.to))));
    return `${more ? 'The first ' : ''}${formatCount(changes.length)} ${changes.length === 1 ? 'change' : 'changes'} ${between}`;
  });
}
