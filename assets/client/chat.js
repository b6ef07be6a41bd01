import { byId, element, onSubmit } from './dom.js';
import { explain } from './explain.js';
import { colourOf } from './figure.js';

/** @import { Client } from '/sdk/tickworld.js' */

/** @typedef {{note: (text: string) => void}} Chat */

const mostLines = 200;
const announcementTime = 8000;

/**
 * @param {Client} client
 * @returns {Chat}
 */
export function startChat(client) {
  /** @type {HTMLInputElement} */
  const input = byId('chat-text');
  let bannerTimer = 0;
  let greeted = 0;

  onSubmit('chat-form', async () => {
    const text = input.value.trim();
    input.value = '';
    input.blur();
    if (!text) return;
    const reply = await client.command('say', { text });
    if (reply.ok) return;
    addLine('problem', explain(reply));
    if (reply.code !== 'reply_lost' || reply.outcome === 'not_handled') input.value ||= text;
  });

  addEventListener('keydown', (event) => {
    if (event.key === 'Escape') input.blur();
    if (event.key !== 'Enter' || event.target !== document.body) return;
    event.preventDefault();
    input.focus();
  });

  byId('logout').onclick = () => client.logout().catch((refusal) => addLine('problem', explain(refusal)));

  client.on('state', ({ state }) => {
    if (state !== 'online' || !client.session || greeted === client.session.id) return;
    const { id, name, created } = client.session;
    greeted = id;
    byId('chat-log').replaceChildren();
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
    const banner = Object.assign(byId('announcement'), { hidden: false, textContent: text });
    clearTimeout(bannerTimer);
    bannerTimer = window.setTimeout(() => (banner.hidden = true), announcementTime);
    addLine('news', text);
  });

  return { note: (text) => addLine('note', text) };
}

/**
 * @param {'said' | 'note' | 'news' | 'problem'} kind
 * @param {...(Node | string)} parts
 */
function addLine(kind, ...parts) {
  const log = byId('chat-log');
  const following = log.scrollTop + log.clientHeight > log.scrollHeight - 20;
  log.append(element('p', { className: kind }, ...parts));
  if (log.childElementCount > mostLines) log.firstElementChild?.remove();
  if (following) log.scrollTop = log.scrollHeight;
}
