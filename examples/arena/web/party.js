// The party: its members' health, and invitations.
import { byId, element } from '/sdk/page.js';
import { onSend, report, statusLine } from './deals.js';
import { act, addPanel, showList, tell } from './panels.js';
import { colorOf, distance, membersOf } from './world.js';

/** @import { Member } from './bindings.js' */
/** @import { Client, Entity } from './world.js' */

const and = new Intl.ListFormat('en');

/** @param {Client} client */
export function startParty(client) {
  const status = statusLine();
  /** On a phone the open panel covers the news, so the party's go to its status line. @param {string} text */
  const notify = (text) => report(status, { ok: true, outcome: 'handled' }, text);
  /** @param {string} name */
  async function invite(name) {
    report(status, await client.command('invite', { name }), `You invite ${name}.`);
  }
  const strangers = element('ul', { className: 'rows' });
  strangers.dataset.empty = 'Nobody to invite is near.';
  const leave = element('button', { onclick: () => client.command('leaveParty').then((reply) => reply.ok || report(status, reply)) }, 'Leave the party');
  const friend = element('input', { placeholder: 'A name', ariaLabel: 'A name', autocomplete: 'off', required: true });
  const form = element('form', { className: 'deal' }, element('div', {}, friend, element('button', {}, 'Invite')));
  onSend(form, status, () => invite(friend.value));
  addPanel('party', 'Party').append(element('h2', {}, 'Invite anyone on this shore'), strangers, form, leave, status);

  byId('accept').onclick = () => act(client, 'accept');
  byId('decline').onclick = () => act(client, 'decline');
  client.onEvent('turnedDown', ({ name, lapsed }) => notify(`${name} ${lapsed ? 'did not answer' : 'declines'} your invitation.`));

  /** @type {Member[] | undefined} The other members, as of the last update. */
  let company;
  client.on('update', () => {
    const { me } = client;
    if (!me) return;
    const members = membersOf(client);
    const others = members.filter(({ player }) => player !== me.id);
    const near = [...client.entities.values()].filter((e) => e.name && e !== me && !others.some(({ player }) => player === e.id));
    const news = company && describeChange(company, others);
    if (news) notify(news);
    company = others;
    leave.hidden = byId('own-party').hidden = others.length === 0;
    byId('invitation').hidden = !me.components.invitation;
    tell('host', me.components.invitation?.name ?? '');
    showList(strangers, near.slice(0, 5).map(({ name = '' }) => name), (name) =>
      element('li', {}, element('span', {}, name), element('button', { ariaLabel: `Invite ${name}`, onclick: () => invite(name) }, 'Invite')),
    );
    const frames = others.map(({ player, name }) => {
      const entity = client.entities.get(player);
      return { player, name, health: entity?.components.health, note: whereabouts(me, entity) };
    });
    showList(byId('members'), frames, ({ player, name, health, note }) => {
      const bar = element('progress', { max: health?.most ?? 1, value: health?.points ?? 0, ariaLabel: `${name}'s health` });
      const frame = element('li', { className: 'panel' }, element('b', {}, name), element('small', {}, note), bar);
      frame.style.borderLeftColor = colorOf(player);
      return frame;
    });
  });
}

/**
 * @param {Member[]} before
 * @param {Member[]} after
 */
function describeChange(before, after) {
  /** @type {(some: Member[], others: Member[]) => string} */
  const onlyIn = (some, others) => and.format(some.filter(({ player }) => !others.some((other) => other.player === player)).map(({ name }) => name));
  const [joined, left] = [onlyIn(after, before), onlyIn(before, after)];
  if (joined) return `You are now in a party with ${onlyIn(after, [])}.`;
  return left && (after.length ? `${left} left the party.` : 'You are on your own again.');
}

/**
 * @param {Entity} me
 * @param {Entity} [member]
 */
function whereabouts(me, member) {
  if (!member) return 'away';
  if (member.components.dead) return 'fallen';
  if (member.components.cloaked) return 'cloaked';
  return distance(me, member) < Infinity ? `${Math.round(distance(me, member))} m` : 'elsewhere';
}
