import { byId, element, explain } from '/sdk/page.js';
import { colourOf } from './figure.js';

/** @import { Page } from '/sdk/page.js' */
/** @import { Client } from '/sdk/tickworld.js' */

/** @typedef {Record<'note' | 'problem', (text: string) => void>} Chat */

const maxLines = 200;

/**
 * @param {Client} client
 * @param {Page} page
 * @returns {Chat}
 */
export function startChat(client, page) {
  /** @type {HTMLInputElement} */
  const input = byId('chat-text');
  let greeted = false;

  byId('chat-form').addEventListener('submit', async (event) => {
    event.preventDefault();
    const text = input.value.trim();
    input.value = '';
    input.blur();
    if (!text) return;
    const reply = await client.command('say', { text });
    if (reply.ok) return;
    addLine('problem', explain(reply));
    if (reply.code !== 'reply_lost' || reply.outcome === 'not_handled') input.value ||= text;
  });

  for (const key of ['Enter', 'NumpadEnter']) page.onKey(key, () => input.focus());

  client.on('state', ({ state }) => {
    if (state !== 'online' || !client.session || greeted) return;
    const { name, created } = client.session;
    greeted = true;
    const touch = matchMedia('(pointer: coarse)').matches ? ' Drag to walk, and tap a player to give coins.' : '';
    addLine('note', created ? 'Welcome, ' : 'Welcome back, ', element('bdi', {}, name), `.${touch}`);
  });

  client.onEvent('said', ({ from, text }) => {
    const speaker = element('bdi', { className: 'speaker' }, client.entities.get(from)?.name ?? 'Someone');
    speaker.style.setProperty('--colour', colourOf(from));
    addLine('said', speaker, element('bdi', {}, text));
  });

  client.onEvent('left', ({ id, name }) => {
    if (id !== client.session?.id) addLine('note', element('bdi', {}, name), ' left.');
  });

  client.onEvent('announcement', ({ text }) => {
    page.say(text);
    addLine('news', text);
  });

  return { note: (text) => addLine('note', text), problem: (text) => addLine('problem', text) };
}

/**
 * @param {'said' | 'note' | 'news' | 'problem'} kind
 * @param {...(Node | string)} parts
 */
function addLine(kind, ...parts) {
  const log = byId('chat-log');
  const following = log.scrollTop + log.clientHeight > log.scrollHeight - 20;
  log.append(element('p', { className: kind }, ...parts));
  if (log.childElementCount > maxLines) log.firstElementChild?.remove();
  if (following) log.scrollTop = log.scrollHeight;
}
