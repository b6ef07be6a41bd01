// What an operator can do to an account.
import { getRestorePreview, pathOf } from './api.js';
import { formatMoment } from './format.js';
import { describeAmount } from './movements.js';

/** @import { Change } from './confirm.js' */
/** @import { Account, RestorePreview, Version, Who } from './types.js' */

/** @type {(who: Who) => Change} */
export const kick = (who) => ({
  verb: 'Kick', object: who.name, public: true,
  effect: 'The player is saved and disconnected, and can log in again.',
  request: ({ reason }) => ['POST', pathOf(who, '/kick', { online: '' }), { reason }],
  done: () => `Kicked ${who.name}.`,
});

/** @type {(who: Who) => Change} */
export const logOut = (who) => ({
  verb: 'Log out', object: `${who.name} everywhere`, public: true,
  effect: 'Any session ends, and no page or program can resume one without logging in.',
  request: ({ reason }) => ['POST', pathOf(who, '/kick'), { reason }],
  done: () => `Logged ${who.name} out everywhere.`,
});

/** @param {string} end a number of hours, a time, or nothing for no end */
const timeOf = (end) => (Number(end) ? Date.now() + Number(end) * 3_600_000 : Date.parse(end));

/** @type {(who: Who) => Change} */
export const ban = (who) => ({
  verb: 'Ban', object: who.name, public: true, fields: ['end'],
  effect: 'The player is disconnected, and cannot log in to any world until the ban ends.',
  request: ({ reason, end }) => ['POST', pathOf(who, '/ban'), Number(end) ? { reason, for: `${end}h` } : { reason, until: end }],
  done: ({ end }) => `Banned ${who.name} ${end ? `until ${formatMoment(timeOf(end))}` : 'with no end'}.`,
});

/** @type {(who: Account) => Change} */
export function changeBan(who) {
  const end = who.banUntil ? new Date(who.banUntil).toISOString() : '';
  return {
    ...ban(who), verb: 'Change', object: `the ban of ${who.name}`,
    effect: 'What you leave alone stays as it is. A new length counts from now.',
    keep: [`Until ${formatMoment(who.banUntil ?? 0)}`, end],
    values: { reason: who.banReason ?? '', end },
  };
}

/** @type {(who: Who) => Change} */
export const unban = (who) => ({
  verb: 'Unban', object: who.name,
  effect: 'The player will be able to log in again.',
  request: () => ['POST', pathOf(who, '/unban')],
  done: () => `Unbanned ${who.name}.`,
});

/** @type {(who: Who) => Change} */
export const rename = (who) => ({
  verb: 'Rename', object: who.name, fields: ['name'], values: { name: who.name },
  effect: 'The player logs in under the new name, and keeps everything.',
  request: ({ name }) => ['POST', pathOf(who, '/rename'), { name }],
  done: ({ name }) => `Renamed ${who.name} to ${name}.`,
});

/** @type {(who: Account) => Change} */
export const setPassword = (who) => ({
  verb: 'Set', object: `the password of ${who.name}`, fields: ['password'],
  effect: `The player is logged out everywhere, and ${who.guest ? 'the secret on its device' : 'the old password'} stops working.`,
  warning: who.guest ? 'It stops being a guest for good, and can then enter only a world that takes passwords.' : '',
  request: ({ password }) => ['POST', pathOf(who, '/password'), { password }],
  done: () => `Set the password of ${who.name}.`,
});

/** @type {(who: Who) => Change} */
export const grant = (who) => ({
  verb: 'Grant', object: `${who.name} a role`, fields: ['role'],
  effect: 'It is in force at once, in every world.',
  request: ({ role }) => ['PUT', pathOf(who, `/roles/${encodeURIComponent(role)}`)],
  done: ({ role }) => `Granted ${who.name} the role ${role}.`,
});

/** @type {(who: Who, role: string) => Change} */
export const revoke = (who, role) => ({
  verb: 'Revoke', object: `the role ${role} from ${who.name}`,
  effect: 'It is in force at once, in every world. A role that the player’s token carries stays.',
  request: () => ['DELETE', pathOf(who, `/roles/${encodeURIComponent(role)}`)],
  done: () => `Revoked the role ${role} from ${who.name}.`,
});

/** @type {(who: Who) => Change} */
export const remove = (who) => ({
  verb: 'Delete', object: `the account ${who.name}`,
  effect: 'No player can take the name while --name-hold lasts. Its audit trail stays. Letters to it go back to their senders if the game returns them, and otherwise wait for you.',
  warning: 'Its save and its whole history are lost for good.',
  request: () => ['DELETE', pathOf(who)],
  done: () => `Deleted the account ${who.name}.`,
});

/** @type {(who: Who, version: Version) => Change} */
export const restore = (who, version) => ({
  verb: 'Restore', object: `${who.name} to version ${version.id}, of ${formatMoment(version.at)}`,
  effect: 'If online, the player is kicked first. The save that this replaces joins the history.',
  warning: () => getRestorePreview(who, version.id).then(describeRestore),
  request: () => ['POST', pathOf(who, `/history/${version.id}/restore`), { kick: true }],
  done: () => `Restored ${who.name} to version ${version.id}.`,
});

/** It throws if the server would refuse. @param {RestorePreview} preview */
function describeRestore({ declared, creates, destroys, refusal }) {
  if (refusal) throw new Error(refusal);
  if (!declared) return 'Items traded or mailed away since then will exist twice, and all that was gained since is lost.';
  const [created, destroyed] = [creates, destroys].map((amounts) => amounts.map(describeAmount).join('; ') || 'no goods');
  return `This creates ${created}.\nIt destroys ${destroyed}.`;
}

/** @type {() => Change} */
export const create = () => ({
  verb: 'Create', object: 'an account', fields: ['name', 'password'],
  effect: 'The player can log in with this name and password.',
  request: ({ name, password }) => ['POST', 'players', { name, password }],
  done: ({ name }) => `Created the account ${name}.`,
});
