// Shows one account, whose player need not be here, with all that can be done to it.
import { getAccount, pathOf } from './api.js';
import { confirmChange } from './confirm.js';
import { formatMoment } from './format.js';
import { showLettersOf } from './letters.js';
import { Loader } from './loader.js';
import * as changes from './moderate.js';
import { Movements } from './movements.js';
import { button, byId, make, remember, write } from './page.js';
import { showSave } from './save.js';
import { Trail } from './trail.js';
import { showVersions } from './versions.js';

/** @import { Change } from './confirm.js' */
/** @import { Account, Who } from './types.js' */

const section = byId('account');
const title = byId('account-title');
const body = byId('account-body');
const loader = new Loader('account-status');
const movements = new Movements('account-goods');
const trail = new Trail('account-trail');

/** @type {Who | undefined} The account that was last asked for. */
let wanted;

/** @param {Who} who */
export function openAccount(who) {
  section.hidden = false;
  load(who);
  title.focus();
}

/** Nothing of another account stays in view while this one is on its way. @param {Who} who */
function load(who) {
  wanted = who;
  body.hidden = true;
  remember('account', String(who.id));
  write(title, `Account of ${who.name}`);
  loader.load(() => getAccount(who), (account) => {
    wanted = { name: account.name, id: account.id };
    write(title, `Account of ${account.name}`);
    showSave(account);
    showFacts(account);
    showActions(account);
    showVersions(account, (version) => act(account, changes.restore(account, version)));
    movements.show(pathOf(account, '/movements'));
    trail.show(account.id);
    body.hidden = false;
    return `As of ${new Date().toLocaleTimeString()}`;
  });
}

/**
 * Asks for a change, and then shows what has become of the account if it is still the open one.
 * @param {Who} who
 * @param {Change} change
 * @param {boolean} [deletes]
 */
export function act(who, change, deletes) {
  confirmChange({
    ...change,
    after(succeeded) {
      if (wanted?.id !== who.id) return;
      if (succeeded && deletes) return close();
      const hadFocus = body.contains(document.activeElement);
      load(wanted);
      if (hadFocus) title.focus();
    },
  });
}

function close() {
  loader.abandon();
  wanted = undefined;
  remember('account', null);
  section.hidden = true;
}

/** @param {Account} account */
function showFacts(account) {
  const { banUntil, banReason, roles = [], tokenRoles = [] } = account;
  const granted = roles.map((role) => button(`Revoke ${role}`, () => act(account, changes.revoke(account, role))));
  const facts = {
    Id: [String(account.id)],
    Kind: [account.guest ? 'Guest' : account.subject ? `Signs in as ${account.subject}` : 'Named account'],
    Session: [account.world ? `In the world ${account.world}` : 'None'],
    Ban: [account.banned ? `${banUntil ? `Until ${formatMoment(banUntil)}` : 'With no end'}${banReason ? `: ${banReason}` : ''}` : 'None'],
    Roles: [[...roles, ...tokenRoles.map((role) => `${role} (from its token)`)].join(', ') || 'None', ...granted],
  };
  byId('account-facts').replaceChildren(
    ...Object.entries(facts).map(([term, parts]) => make('div', make('dt', term), make('dd', ...parts))));
}

/** @param {Account} account */
function showActions(account) {
  /** @type {[string, (account: Account) => Change, unknown][]} Each label, its change, and whether it applies. */
  const actions = [
    ['Kick…', changes.kick, account.world],
    ['Log out everywhere…', changes.logOut, !account.world],
    ['Ban…', changes.ban, !account.banned],
    ['Change the ban…', changes.changeBan, account.banned],
    ['Unban…', changes.unban, account.banned],
    ['Grant a role…', changes.grant, true],
    ['Rename…', changes.rename, true],
    ['Set the password…', changes.setPassword, true],
    ['Delete…', changes.remove, true],
  ];
  byId('account-actions').replaceChildren(...actions.filter(([, , applies]) => applies)
    .map(([label, change]) => button(label, () => act(account, change(account), change === changes.remove))),
  button('Show its letters', () => showLettersOf(account)));
}

byId('account-refresh', HTMLButtonElement).addEventListener('click', () => wanted && load(wanted));
byId('account-close', HTMLButtonElement).addEventListener('click', close);
byId('create', HTMLButtonElement).addEventListener('click', () => confirmChange(changes.create()));
