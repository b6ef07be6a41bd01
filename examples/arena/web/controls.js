// The skills' keys and buttons. The page only asks: the rules decide what happens.
import { byId } from '/sdk/page.js';
import { act, announce } from './panels.js';
import { distance, listed } from './world.js';

/** @import { Page } from '/sdk/page.js' */
/** @import { Client } from './world.js' */

const swingWait = 400; // the rules' cooldown, in milliseconds

/** Each is a command with a button of that id. Its wait is the rules' cooldown, in milliseconds. */
const skills = /** @type {const} */ ([
  { command: 'forge', key: 'KeyF', wait: 0, done: 'You forge a blade. Each in your bag adds 4 damage.' },
  { command: 'cloak', key: 'KeyC', wait: 15000, done: 'Only your party sees you, for 10 s or until you swing.' },
  { command: 'barricade', key: 'KeyB', wait: 500, done: 'A barricade blocks this tile for 30 s.' },
  { command: 'drink', key: 'KeyQ', wait: 3000, done: 'You drink a potion.' },
]);

/**
 * @param {Client} client
 * @param {Page} page
 */
export function startControls(client, page) {
  for (const { command, key, wait, done } of skills) {
    const use = async () => {
      if (!(await act(client, command)).ok) return;
      announce(done);
      byId(command).animate({ backgroundSize: ['100% 100%', '100% 0%'] }, { duration: wait, easing: 'steps(20)' });
    };
    byId(command).onclick = use;
    page.onKey(key, use);
  }

  let swungAt = -Infinity;
  function swing() {
    if (performance.now() - swungAt < swingWait) return;
    swungAt = performance.now();
    act(client, 'swing');
  }
  const button = byId('swing');
  let pressed = false;
  page.onKey('Space', swing);
  button.onclick = ({ detail }) => detail === 0 && swing(); // by a key; a pointer has swung already
  button.onpointerdown = ({ pointerId, button: which }) => {
    if (which !== 0) return;
    button.setPointerCapture(pointerId);
    pressed = true;
    swing();
  };
  button.onlostpointercapture = () => (pressed = false);
  button.oncontextmenu = () => false; // a long press is for swinging
  setInterval(() => (pressed || page.isHeld('Space')) && swing(), 30);

  // Loot underfoot is asked for without a key. A refusal means that someone else was quicker.
  /** @type {Set<number>} */
  const asking = new Set();
  client.on('update', () => {
    const { me } = client;
    if (!me || me.components.dead) return;
    for (const entity of client.entities.values()) {
      if (entity.components.loot && distance(me, entity) < 1.3 && !asking.has(entity.id)) {
        asking.add(entity.id);
        act(client, 'pickUp', { loot: entity.id }).then(({ result }) => {
          asking.delete(entity.id);
          if (result) announce(`Found ${listed(result)}.`);
        });
      }
    }
  });
}
