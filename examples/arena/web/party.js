// The party: its members' health, and invitations.
import { byId, element } from '/sdk/page.js';
import { onSend, report, statusLine } from './deals.js';
import { act, addPanel, announce, showList } from './panels.js';
import { colorOf, distance, membersOf } from './world.js';

/** @import { Client, Entity } from './world.js' */

/** @param {Client} client */
export function startParty(client) {
  const status = statusLine();
  /** @param {string} name */
  async function invite(name) {
    report(status, await client.command('invite', { name }), `You invite ${name}.`);
  }
  const strangers = element('ul', { className: 'rows' });
  strangers.dataset.empty = 'Nobody is near.';
  const leave = element('button', { onclick: async () => report(status, await client.command('leaveParty')) }, 'Leave the party');
  const friend = element('input', { placeholder: 'A name', ariaLabel: 'A name', autocomplete: 'off', required: true });
  const form = element('form', { className: 'deal' }, element('div', {}, friend, element('button', {}, 'Invite')));
  onSend(form, status, () => invite(friend.value));
  addPanel('party', 'Party').append(element('h2', {}, 'Invite anyone on this shore'), strangers, form, leave, status);

  byId('accept').onclick = () => act(client, 'accept');
  byId('decline').onclick = () => act(client, 'decline');

  let company = false;
  client.on('update', () => {
    const { me } = client;
    if (!me) return;
    const members = membersOf(client);
    const others = members.filter(({ player }) => player !== me.id);
    const near = [...client.entities.values()].filter((e) => e.name && e !== me && !others.some(({ player }) => player === e.id));
    if (company && others.length === 0) announce('You are on your own again.');
    company = others.length > 0;
    leave.hidden = !company;
    byId('invitation').hidden = !me.components.invitation;
    showList(byId('host'), [me.components.invitation?.name ?? ''], (name) => new Text(name));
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
 * @param {Entity} me
 * @param {Entity} [member]
 */
function whereabouts(me, member) {
  if (!member) return 'away';
  if (member.components.dead) return 'fallen';
  if (member.components.cloaked) return 'cloaked';
  return distance(me, member) < Infinity ? `${Math.round(distance(me, member))} m` : 'elsewhere';
}
