// The wallet, and the dialog that gives coins away.
import { byId, counted, onSubmit } from './dom.js';
import { explain } from './explain.js';

/** @import { Client, Entity } from '/sdk/tickworld.js' */

/**
 * @param {Client} client
 * @param {import('./chat.js').Chat} chat
 * @param {import('./scene.js').Scene} scene
 * @returns {(player: Entity) => void} Opens the dialog.
 */
export function startTrade(client, chat, scene) {
  /** @type {HTMLDialogElement} */
  const dialog = byId('give');
  /** @type {HTMLInputElement} */
  const amount = byId('give-coins');
  /** @type {HTMLButtonElement} */
  const send = byId('give-send');
  /** @type {Entity} */
  let receiver;
  let coins = 0;

  /** @param {Entity} entity */
  function showWallet(entity) {
    if (entity !== client.me) return 0;
    const before = coins;
    coins = entity.components.wallet?.coins ?? 0;
    byId('coins').textContent = coins.toLocaleString();
    return coins - before;
  }

  client.on('spawn', showWallet);
  client.on('change', (entity, change) => {
    const gain = change.components.includes('wallet') ? showWallet(entity) : 0;
    if (gain === 0) return;
    byId('gain').textContent = gain > 0 ? `+${gain}` : `−${-gain}`;
    byId('gain').animate({ opacity: [1, 1, 0] }, 2000);
    if (gain > 0) chat.note(`You received ${counted(gain, 'coin')}.`);
  });

  client.on('state', ({ state }) => state === 'closed' && dialog.close());
  byId('give-cancel').onclick = () => dialog.close();

  onSubmit('give-form', async () => {
    const [to, given] = [receiver, amount.valueAsNumber];
    send.disabled = true;
    const reply = await client.command('give', { to: to.id, coins: given });
    send.disabled = false;
    if (reply.ok) {
      dialog.close();
      chat.note(`You gave ${counted(given, 'coin')} to ${to.name}.`);
      scene.tossCoins(to, given);
    } else {
      const unsure = reply.code === 'reply_lost' && reply.outcome !== 'not_handled';
      byId('give-problem').textContent = unsure ? 'The connection dropped. Check your wallet before you give again.' : explain(reply);
    }
  });

  return (player) => {
    receiver = player;
    byId('give-name').textContent = player.name ?? '';
    byId('give-problem').textContent = '';
    dialog.showModal();
    amount.select();
  };
}
