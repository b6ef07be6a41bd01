// The state of the connection and the player's place, at the top of the page.
import { byId } from './dom.js';

/** @import { Client } from '/sdk/tickworld.js' */

const labels = { online: 'Online', connecting: 'Connecting', reconnecting: 'Reconnecting', closed: 'Offline' };

/** @param {Client} client */
export function startStatus(client) {
  const status = byId('status');
  let countdown = 0;

  client.on('state', ({ state, retryIn = 0 }) => {
    const retryAt = performance.now() + retryIn;
    const write = () => {
      const seconds = Math.ceil((retryAt - performance.now()) / 1000);
      status.textContent = labels[state] + (seconds > 0 ? ` in ${seconds} s` : state.endsWith('ing') ? '…' : '');
    };
    status.dataset.state = state;
    write();
    clearInterval(countdown);
    if (retryIn) countdown = window.setInterval(write, 1000);
  });

  client.on('update', () => {
    if (!client.me) return;
    const { x, y } = client.me.position;
    byId('place').textContent = `${x / 1000n}, ${y / 1000n} m`;
  });
}
