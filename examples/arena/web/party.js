// The party: its members' health, invitations and chat.
import { byId, element, onSubmit } from '/sdk/page.js';
import { report, statusLine } from './deals.js';
import { act, addPanel, announce, showList } from './panels.js';
import { colorOf, distance, membersOf } from './world.js';

/** @import { Page } from '/sdk/page.js' */
/** @import { Client, Entity } from './world.js' */

/**
 * @param {Client} client
 * @param {Page} page
 */
export function startParty(client, page) {
  const status = statusLine();
  /** @param {string} name */
  async function invite(name) {
    const reply = await client.command('invite', { name });
    report(status, reply, `You invite ${name}.`);
    return reply.ok;
  }
  const strangers = element('ul', { className: 'rows' });
  strangers.dataset.empty = 'Nobody is near.';
  const leave = element('button', { onclick: async () => report(status, await client.command('leaveParty')) }, 'Leave the party');
  addPanel('party', 'Party').append(element('h2', {}, 'Invite a friend, near or far'), strangers, entry('A name', 'Invite', invite), leave, status);

  const chat = entry('Say to the party', 'Say', async (text) => (await act(client, 'say', { text })).ok);
  byId('cards').append(chat);
  page.onKey('Enter', () => chat.querySelector('input')?.focus());
  client.onEvent('said', ({ name, text }) => announce(`${name}: ${text}`, 'said'));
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
    chat.hidden = leave.hidden = !company;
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

/**
 * A field with a button, which gives the keys back to the game once it is sent.
 * @param {string} placeholder
 * @param {string} verb
 * @param {(text: string) => Promise<boolean>} send Reports whether the text was taken.
 */
function entry(placeholder, verb, send) {
  const input = element('input', { placeholder, ariaLabel: placeholder, maxLength: 200, autocomplete: 'off' });
  const form = element('form', { className: 'entry' }, input, element('button', {}, verb));
  onSubmit(form, async () => {
    const text = input.value;
    input.blur();
    if (text && (await send(text)) && input.value === text) input.value = '';
  });
  return form;
}
