// Walking by keys, or by dragging a finger or the mouse; and picking a player by a tap or a click.
import { byId } from './dom.js';

/** @import { Client, Entity } from '/sdk/tickworld.js' */

/** @type {Record<string, [number, number]>} By place on the keyboard, so any layout works. */
const directions = {
  KeyW: [0, -1], KeyA: [-1, 0], KeyS: [0, 1], KeyD: [1, 0],
  ArrowUp: [0, -1], ArrowLeft: [-1, 0], ArrowDown: [0, 1], ArrowRight: [1, 0],
};
const tapSlack = 10; // pixels that a finger may slip and still be tapping
const stickReach = 48; // pixels of drag for full speed

/**
 * @param {Client} client
 * @param {import('./scene.js').Scene} scene
 * @param {(player: Entity) => void} pick
 */
export function startControls(client, scene, pick) {
  listenToKeys(client);
  listenToPointer(client, scene, pick);
}

/** @param {Client} client */
function listenToKeys(client) {
  /** @type {Set<string>} */
  const held = new Set();
  const walk = () => {
    const along = (/** @type {0 | 1} */ axis) => Math.sign([...held].reduce((sum, key) => sum + directions[key][axis], 0));
    client.move(along(0), along(1));
  };

  addEventListener('keydown', (event) => {
    const busy = byId('hud').hidden || event.target instanceof HTMLInputElement || event.ctrlKey || event.metaKey || event.altKey;
    if (busy || !directions[event.code]) return;
    event.preventDefault();
    if (held.has(event.code)) return;
    held.add(event.code);
    walk();
  });
  addEventListener('keyup', (event) => held.delete(event.code) && walk());
  // A key that is let go in another window sends this one nothing.
  addEventListener('blur', () => {
    if (held.size === 0) return;
    held.clear();
    walk();
  });
}

/**
 * @param {Client} client
 * @param {import('./scene.js').Scene} scene
 * @param {(player: Entity) => void} pick
 */
function listenToPointer(client, scene, pick) {
  const [canvas, stick, knob] = [byId('world'), byId('stick'), byId('knob')];
  /** @type {PointerEvent | undefined} */
  let press;
  let dragged = false;

  canvas.onpointerdown = (event) => {
    if (!event.isPrimary || event.button !== 0) return;
    press = event;
    dragged = false;
    canvas.setPointerCapture(event.pointerId);
  };

  canvas.onpointermove = (event) => {
    canvas.style.cursor = !press && scene.playerAt(event.x, event.y) ? 'pointer' : '';
    if (event.pointerId !== press?.pointerId) return;
    const [dx, dy] = [event.x - press.x, event.y - press.y];
    dragged ||= Math.hypot(dx, dy) > tapSlack;
    if (!dragged) return;
    const reach = Math.max(stickReach, Math.hypot(dx, dy));
    client.move(dx / reach, dy / reach);
    stick.hidden = false;
    Object.assign(stick.style, { left: `${press.x}px`, top: `${press.y}px` });
    knob.style.transform = `translate(${(dx / reach) * stickReach}px, ${(dy / reach) * stickReach}px)`;
  };

  canvas.onpointerup = canvas.onpointercancel = (event) => {
    if (event.pointerId !== press?.pointerId) return;
    press = undefined;
    stick.hidden = true;
    if (dragged) client.move(0, 0);
  };

  canvas.onclick = (event) => {
    const player = !dragged && scene.playerAt(event.x, event.y);
    if (player) pick(player);
  };
}
