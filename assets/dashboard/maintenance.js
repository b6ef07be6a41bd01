// Closes this world for maintenance, and opens it again.
import { confirmChange } from './confirm.js';
import { byId, write } from './page.js';

/** @import { Overview } from './types.js' */

const close = byId('close-world', HTMLButtonElement);
const open = byId('open-world', HTMLButtonElement);

/** @param {Overview} overview */
export function showMaintenance({ world, maintenance }) {
  open.hidden = byId('closed').hidden = !maintenance;
  write(close, maintenance ? 'Change the maintenance' : 'Close for maintenance');
  write('maintenance', maintenance
    ? `Closed to all${maintenance.role && ` but the role ${maintenance.role}`}${maintenance.drain ? ', while those inside play on' : ''}: ${maintenance.message}`
    : 'The world is open.');

  close.onclick = () => confirmChange({
    verb: maintenance ? 'Change' : 'Begin',
    object: `the maintenance of ${world}`,
    effect: 'The world closes. Players see your reason, and their clients keep trying. It stays closed, even across a restart, until you open it. Other worlds stay open.',
    fields: ['maintenance'],
    public: true,
    values: { reason: maintenance?.message ?? '', staff: maintenance?.role ?? '', inside: maintenance?.drain ? 'stay' : 'leave' },
    request: ({ reason, staff, inside }) => ['PUT', 'maintenance', { message: reason, role: staff.trim(), drain: inside === 'stay' }],
    done: () => `Closed the world ${world}.`,
  });
  open.onclick = () => confirmChange({
    verb: 'Open',
    object: `the world ${world}`,
    effect: 'Anyone can log in again, and waiting clients come back by themselves.',
    request: () => ['DELETE', 'maintenance'],
    done: () => `Opened the world ${world}.`,
  });
}
