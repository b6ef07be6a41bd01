// The market: what is on offer, and a form to sell.
import { counted, element } from '/sdk/page.js';
import { amountField, deal, kindField, onSend, rowButton, statusLine } from './deals.js';
import { addPanel, showList } from './panels.js';
import { itemKinds } from './world.js';

/** @import { Offer } from './bindings.js' */
/** @import { Client } from './world.js' */

/** @param {Client} client */
export function startMarket(client) {
  const offers = element('ul', { className: 'rows deals' });
  offers.dataset.empty = 'Nothing is for sale.';
  const [count, price, status] = [amountField('How many', 1), amountField('Price in gems', 1), statusLine()];
  const kind = kindField(itemKinds.filter((kind) => kind !== 'gem'));
  const form = element(
    'form',
    { className: 'deal' },
    element('div', {}, count, kind),
    element('div', {}, 'for', price, element('span', { className: 'gem' }, 'gems'), element('button', { className: 'main' }, 'Sell')),
  );
  /** @type {Map<number, Offer>} An offer that goes keeps its row while the panel is open, so that no other slides under a click. */
  const listed = new Map();
  const panel = addPanel('market', 'Market', relist);
  client.on('wentBack', relist);
  panel.append(element('h2', {}, 'Sell'), form, element('h2', {}, 'For sale on this shore'), offers, status);

  onSend(form, status, () => {
    const args = { goods: { item: kind.value, count: count.valueAsNumber }, price: price.valueAsNumber };
    return deal(client, status, 'sell', args, 'On offer for a day. The gems, or the goods, will come by mail.');
  });

  /** @param {Offer & {own: boolean, gone: boolean}} offer */
  function row({ number, name, goods, price, own, gone }) {
    const what = counted(goods.count, goods.item);
    const take = () => deal(client, status, own ? 'withdraw' : 'buy', { number }, own ? `You take back ${what}.` : `You buy ${what}.`);
    const terms = [element('span', { className: goods.item }, what), ' for ', element('span', { className: 'gem' }, counted(price, 'gem'))];
    const button = gone ? element('button', { disabled: true }, 'Gone') : rowButton(own ? 'Withdraw' : 'Buy', `${what} from ${name}`, take);
    return element('li', {}, element('div', {}, ...terms, element('small', {}, name)), button);
  }

  function show() {
    const all = client.resources.market?.offers ?? [];
    for (const offer of all) listed.set(offer.number, offer);
    const open = new Set(all.map(({ number }) => number));
    showList(offers, [...listed.values()].map((offer) => ({ ...offer, own: offer.seller === client.session?.id, gone: !open.has(offer.number) })), row);
  }

  function relist() {
    listed.clear();
    show();
  }
  client.on('update', () => panel.hidden || show());
}
