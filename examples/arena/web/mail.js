// The mailbox, and a form that sends a parcel to a name.
import { byId, counted, element } from '/sdk/page.js';
import { amountField, deal, kindField, onSend, report, rowButton, statusLine } from './deals.js';
import { addPanel, announce, showList } from './panels.js';
import { itemKinds } from './world.js';

/** @import { Delivery } from './bindings.js' */
/** @import { Client } from './world.js' */

const mailboxSize = 20; // as in the rules

/** @param {Client} client */
export function startMail(client) {
  const parcels = element('ul', { className: 'rows deals' });
  parcels.dataset.empty = 'Nothing has come.';
  const full = element('p', { id: 'mail-full', hidden: true }, 'Your mailbox is full, so parcels from players have to wait. They come within 10 s once you make room.');
  const to = element('input', { placeholder: 'To whom', ariaLabel: 'To whom', required: true, autocomplete: 'off' });
  const note = element('input', { placeholder: 'A note', ariaLabel: 'A note', maxLength: 200, autocomplete: 'off' });
  const [count, kind, status] = [amountField('How many', 0), kindField(itemKinds), statusLine()];
  const form = element('form', { className: 'deal' }, to, note, element('div', {}, count, kind, element('button', { className: 'main' }, 'Send')));
  addPanel('mail', 'Mail').append(element('h2', {}, 'Send a parcel'), form, element('h2', {}, 'Your mailbox'), full, parcels, status);

  onSend(form, status, async () => {
    const goods = count.valueAsNumber ? { item: kind.value, count: count.valueAsNumber } : {};
    const [name, parcel] = [to.value, { note: note.value, goods }];
    const found = await client.command('find', { name });
    if (!found.ok) return report(status, found);
    if (!(await deal(client, status, 'mail', { to: found.result, ...parcel }, `Sent to ${name}. If it cannot be delivered in 30 days, it comes back.`))) return;
    note.value = '';
    count.value = '0';
  });

  /** @param {Delivery} delivery */
  function row({ number, parcel: { from, note, goods, official } }) {
    const inside = goods.count ? counted(goods.count, goods.item) : '';
    const collect = () => deal(client, status, 'collect', { number }, inside && `You collect ${inside}.`);
    const text = element('div', {}, element('b', { className: official ? 'own' : '' }, from), ' ', element('span', { className: goods.item }, inside), element('small', {}, note));
    return element('li', {}, text, rowButton(inside ? 'Collect' : 'Discard', `the parcel from ${from}`, collect));
  }

  let waited = 0;
  client.on('update', () => {
    const waiting = client.me?.components.mailbox?.parcels;
    if (!waiting) return;
    if (waiting.length > waited) announce(waiting.length < mailboxSize ? 'You have mail.' : 'You have mail, and your mailbox is full.');
    full.hidden = waiting.length < mailboxSize;
    byId('mail-tab').dataset.count = String((waited = waiting.length));
    showList(parcels, waiting, row);
  });
}
