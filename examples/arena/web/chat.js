// Chat with everyone, the party or one player. A line shows in the news for a while, and stays in the panel.
import { byId, element } from '/sdk/page.js';
import { onSend, report, statusLine } from './deals.js';
import { addPanel, announce } from './panels.js';

/** @import { Page } from '/sdk/page.js' */
/** @import { Client } from './world.js' */

const linesKept = 100;

/** @type {Record<string, string>} */
const manners = { shout: '', say: ' (party)', whisper: ' (whispers)' };

/**
 * @param {Client} client
 * @param {Page} page
 */
export function startChat(client, page) {
  const lines = element('div', { id: 'lines' });
  const channel = element('select', { ariaLabel: 'Who hears it' }, new Option('Everyone', 'shout'), new Option('Party', 'say'), new Option('Whisper', 'whisper'));
  const to = element('input', { placeholder: 'To whom', ariaLabel: 'Whisper to', autocomplete: 'off', hidden: true });
  const text = element('input', { placeholder: 'Say something', ariaLabel: 'Say something', maxLength: 200, autocomplete: 'off', required: true });
  const form = element('form', { className: 'deal' }, element('div', {}, channel, to), element('div', {}, text, element('button', { className: 'main' }, 'Say')));
  const status = statusLine();
  const panel = addPanel('chat', 'Chat');
  panel.append(form, lines, status);
  channel.onchange = () => Object.assign(to, { hidden: channel.value !== 'whisper', required: channel.value === 'whisper' });
  for (const key of ['Enter', 'NumpadEnter']) {
    page.onKey(key, () => {
      if (panel.hidden) byId('chat-tab').click();
      text.focus();
    });
  }

  /**
   * @param {string} line
   * @param {string} kind
   */
  function show(line, kind) {
    lines.prepend(element('p', { className: kind }, line));
    lines.children[linesKept]?.remove();
    announce(line, `said ${kind}`);
  }

  client.onEvent('said', (said) => {
    show(`${said.name}${manners[said.channel]}: ${said.text}`, said.channel);
    if (said.channel === 'whisper') to.value ||= said.name; // ready for the answer
  });

  /**
   * @param {string} name
   * @param {string} line
   */
  async function whisper(name, line) {
    const found = await client.command('findOnline', { name });
    if (!found.ok) return found;
    const reply = await client.command('whisper', { to: found.result, text: line });
    if (reply.ok) show(`You whisper to ${name}: ${line}`, 'whisper');
    return reply;
  }

  onSend(form, status, async () => {
    const [command, line] = [/** @type {'shout' | 'say' | 'whisper'} */ (channel.value), text.value];
    const reply = await (command === 'whisper' ? whisper(to.value, line) : client.command(command, { text: line }));
    report(status, reply);
    if (reply.ok && text.value === line) text.value = '';
  });
}
