// Keys, dragging and buttons. The page only asks: the rules decide what happens.
import { byId } from './hud.js';
import { distance } from './world.js';

/** @import { Client } from '/sdk/tickworld.js' */

/**
 * @param {Client} client
 * @param {(command: string, args?: object) => Promise<void>} act
 */
export function startControls(client, act) {
  /** @type {Set<string>} */
  const held = new Set();
  const pressed = (/** @type {string[]} */ ...codes) => Number(codes.some((code) => held.has(code)));
  const walk = () =>
    client.move(pressed('KeyD', 'ArrowRight') - pressed('KeyA', 'ArrowLeft'), pressed('KeyS', 'ArrowDown') - pressed('KeyW', 'ArrowUp'));

  let lastSwing = 0;
  function keepSwinging() {
    if (!held.has('Space') || performance.now() - lastSwing < 420) return; // just over the cooldown
    lastSwing = performance.now();
    act('swing');
  }
  setInterval(keepSwinging, 30);

  addEventListener('keydown', (event) => {
    if (byId('hud').hidden || event.ctrlKey || event.metaKey) return;
    if (event.code === 'Space') event.preventDefault(); // or it would also press the last button clicked
    if (event.repeat) return;
    held.add(event.code);
    walk();
    keepSwinging();
    if (event.code === 'KeyQ') act('drink');
    if (event.code === 'KeyF') act('forge');
  });
  addEventListener('keyup', (event) => held.delete(event.code) && walk());
  addEventListener('blur', () => {
    held.clear();
    walk();
  });

  byId('drink').onclick = () => act('drink');
  byId('forge').onclick = () => act('forge');
  whilePressed(byId('swing'), () => {
    held.add('Space');
    keepSwinging();
  }, () => held.delete('Space'));
  whilePressed(byId('scene'), (x, y) => client.move(x / 40, y / 40), walk);

  // Loot underfoot is asked for without a key. A refusal means that someone else was quicker.
  /** @type {Set<number>} */
  const asking = new Set();
  client.on('update', () => {
    const { me } = client;
    if (!me || me.components.dead) return;
    for (const entity of client.entities.values()) {
      if (entity.components.loot && distance(me, entity) < 1.3 && !asking.has(entity.id)) {
        asking.add(entity.id);
        act('pickUp', { loot: entity.id }).then(() => asking.delete(entity.id));
      }
    }
  });
}

/**
 * @param {HTMLElement} target
 * @param {(x: number, y: number) => void} drag Gets the pixels from where the press began.
 * @param {() => void} release
 */
function whilePressed(target, drag, release) {
  target.onpointerdown = (start) => {
    target.setPointerCapture(start.pointerId);
    target.onpointermove = (now) => drag(now.clientX - start.clientX, now.clientY - start.clientY);
    drag(0, 0);
  };
  target.onpointerup = target.onpointercancel = () => {
    target.onpointermove = null;
    release();
  };
}
