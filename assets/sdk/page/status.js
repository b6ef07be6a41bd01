import { element } from './dom.js';

/** @import { Client } from '../client.js' */

const labels = { online: 'Online', doubtful: 'No signal', connecting: 'Connecting', reconnecting: 'Reconnecting', moving: 'Changing worlds', closed: 'Offline' };

/**
 * Makes an element that shows the state of the connection, in words and in data-state.
 * @param {Client} client
 */
export function statusOf(client) {
  const label = element('span', { role: 'status' });
  const countdown = element('span', { ariaHidden: 'true' }); // or a screen reader would count along
  const status = element('span', { className: 'tickworld-status' }, label, countdown);
  let timer = 0;

  /**
   * @param {keyof labels} state
   * @param {number} [retryIn]
   */
  function show(state, retryIn = 0) {
    const retryAt = performance.now() + retryIn;
    const count = () => {
      const seconds = Math.ceil((retryAt - performance.now()) / 1000);
      countdown.textContent = seconds > 0 ? ` in ${seconds} s` : state.endsWith('ing') ? '…' : '';
    };
    if (status.dataset.state !== state) label.textContent = labels[state];
    status.dataset.state = state;
    count();
    clearInterval(timer);
    if (retryIn) timer = window.setInterval(count, 1000);
  }
  client.on('state', ({ state, cause, retryIn }) => show(state === 'reconnecting' && cause?.code === 'moved' && !retryIn ? 'moving' : state, retryIn));
  client.on('doubtful', (doubtful) => show(doubtful ? 'doubtful' : client.state));
  return status;
}
