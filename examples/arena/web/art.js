// How everything looks. The pen's unit is a metre, and an entity is drawn around the pen's origin.
import { colorOf } from './world.js';

/** @import { Entity, Items } from './world.js' */
/** @typedef {CanvasRenderingContext2D} Pen */

/** @type {(pen: Pen, color: string, x: number, y: number, width: number, height?: number) => void} */
export function oval(pen, color, x, y, width, height = width) {
  pen.fillStyle = color;
  pen.beginPath();
  pen.ellipse(x, y, width, height, 0, 0, 2 * Math.PI);
  pen.fill();
}

/** @type {(pen: Pen, color: string, x: number, y: number, width: number, height: number) => void} */
function slab(pen, color, x, y, width, height) {
  pen.fillStyle = color;
  pen.fillRect(x - width / 2, y - height / 2, width, height);
}

/** @type {(pen: Pen, color: string, path: string) => void} */
function shape(pen, color, path) {
  pen.fillStyle = color;
  pen.fill(new Path2D(path));
}

/** @type {(pen: Pen, text: string, x: number, y: number, size: number, color: string) => void} */
export function label(pen, text, x, y, size, color) {
  const widest = 220; // a longer name is squeezed, so that it hides nobody
  pen.save();
  pen.translate(x, y);
  pen.scale(size / 20, size / 20); // browsers set fonts of under a pixel badly
  Object.assign(pen, { font: '700 20px system-ui', textAlign: 'center', lineJoin: 'round', lineWidth: 5, strokeStyle: '#000a', fillStyle: color });
  pen.strokeText(text, 0, 0, widest);
  pen.fillText(text, 0, 0, widest);
  pen.restore();
}

/** @type {(pen: Pen, size: number, time: number) => void} */
export function drawFire(pen, size, time) {
  const flicker = Math.sin(time / 90) * 0.08;
  for (const radius of [2.2, 1.5, 0.9]) oval(pen, '#ffb0401c', 0, -0.1, radius + flicker);
  pen.scale(size, size);
  oval(pen, '#3a332e', 0, 0, 0.6, 0.36);
  shape(pen, '#ff8a30', `M0 ${-1.2 - flicker}q.9 1.2 0 1.3q-.9-.1 0-1.3`);
  shape(pen, '#ffe070', `M0 ${-0.6 + flicker}q.45 .65 0 .68q-.45 0 0-.68`);
}

/** An arrow to a party member or a lost bag that is off the screen. @type {(pen: Pen, color: string, angle: number) => void} */
export function drawPointer(pen, color, angle) {
  pen.rotate(angle);
  shape(pen, color, 'M2.9 0l-.5-.25.12.25-.12.25z');
}

/** @type {(pen: Pen, color: string, y: number, apart: number) => void} */
function eyes(pen, color, y, apart) {
  for (const x of [-apart, apart]) oval(pen, color, x, y, 0.06, 0.08);
}

/** @type {(pen: Pen, y: number, size: number, gaze: string) => void} */
function skull(pen, y, size, gaze) {
  oval(pen, '#efead8', 0, y, size, size * 0.9);
  slab(pen, '#efead8', 0, y + size * 0.85, size, size * 0.5);
  eyes(pen, gaze, y + size * 0.1, size * 0.4);
}

/** Each returns its height. @type {Record<string, (pen: Pen, bob: number) => number>} */
const monsters = {
  slime(pen, bob) {
    oval(pen, '#8fdc5a', 0, -0.25 - bob, 0.58 - bob, 0.45 + bob);
    oval(pen, '#d2f7a8', -0.22, -0.48 - bob, 0.13, 0.08);
    eyes(pen, '#1d3312', -0.25 - bob, 0.18);
    return 0.9;
  },
  wolf(pen, bob) {
    oval(pen, '#7d8496', 0, -0.25, 0.55, 0.42);
    shape(pen, '#b3bacb', `M0 ${bob - 0.1}l-.52-.5.08-.7.3.32h.28l.3-.32.08.7z`);
    eyes(pen, '#d11f1f', bob - 0.66, 0.19);
    oval(pen, '#20242e', 0, bob - 0.22, 0.09);
    return 1.5;
  },
  ogre(pen, bob) {
    shape(pen, '#5a3c22', `M1 ${bob}l.1-2q.35-.4.6.1z`);
    oval(pen, '#b0653c', 0, -0.7, 1.1, 1 + bob);
    oval(pen, '#cf8650', 0, -1.6 - bob, 0.6, 0.52);
    shape(pen, '#f5ecd2', `M-.55 ${-1.8 - bob}l-.25-.6.55.35zm1.1 0l.25-.6-.55.35zm-.85.5l.08-.25.1.25zm.42 0l.1-.25.08.25z`);
    eyes(pen, '#3b0d0d', -1.72 - bob, 0.22);
    return 2.6;
  },
  skeleton(pen, bob) {
    shape(pen, '#a5865c', `M.4 ${bob - 0.15}l.2-.8.12-.12.04.16-.24.8z`);
    slab(pen, '#d9d4c0', 0, -0.35, 0.1, 0.6);
    for (const rib of [0, 1, 2]) slab(pen, '#d9d4c0', 0, -0.58 + rib * 0.16, 0.6 - rib * 0.12, 0.08);
    for (const x of [-0.14, 0.14]) slab(pen, '#d9d4c0', x, -0.02, 0.09, 0.32);
    skull(pen, -0.98 - bob, 0.3, '#20242e');
    return 1.5;
  },
  lich(pen, bob) {
    oval(pen, '#a06bff30', 0, -1.1, 1.4 + bob * 2);
    shape(pen, '#4b2a86', `M0 ${-2.3 - bob}q.8.3.95 2.3l-.4-.2-.28.3-.27-.25-.27.25-.28-.3-.4.2q.15-2 .95-2.3`);
    shape(pen, '#7648c4', `M0 ${-1.5 - bob}l.25 1.4h-.5z`);
    slab(pen, '#a5865c', 1.05, -1, 0.09, 2.1);
    oval(pen, '#7dffc8', 1.05, -2.15, 0.2 + bob);
    skull(pen, -1.8 - bob, 0.4, '#19c98a');
    shape(pen, '#ffcf5c', `M-.38 ${-2.02 - bob}l-.08-.5.26.22.2-.32.2.32.26-.22-.08.5z`);
    return 2.9;
  },
};

/** @type {(pen: Pen, id: number, bob: number) => number} */
function drawHero(pen, id, bob) {
  shape(pen, '#dfe6ee', `M.42 ${bob - 0.2}l.22-.85.14-.16.04.2-.26.85z`);
  shape(pen, colorOf(id), 'M-.45 .1q0-.9.45-.9t.45.9q-.45.2-.9 0');
  oval(pen, '#f4cfa6', 0, -0.85 - bob, 0.3);
  shape(pen, '#b9c3cf', `M-.33 ${-0.88 - bob}a.33 .35 0 0 1 .66 0z`);
  eyes(pen, '#2a2020', -0.78 - bob, 0.11);
  return 1.45;
}

/** @type {(pen: Pen, items: Items, mine: boolean, bob: number) => void} */
function drawLoot(pen, items, mine, bob) {
  if (mine) label(pen, 'Yours', 0, -0.95, 0.32, '#ffcf5c');
  oval(pen, mine ? '#ffcf5c50' : '#5de0f028', 0, -0.15, 0.6 + bob);
  if (items.blade) shape(pen, '#dfe6ee', 'M-.5 0l-.1-.8.08-.2.12.18.06.8z');
  if (items.potion) shape(pen, '#ff8fc0', 'M.33-.62h.16v.2a.23 .23 0 1 1-.16 0z');
  if (items.gem) shape(pen, '#5de0f0', `M0 ${bob + 0.05}l-.32-.4.15-.2h.34l.15.2z`);
}

/** @type {(pen: Pen) => void} */
function drawBarricade(pen) {
  oval(pen, '#0004', 0, 0.3, 0.6, 0.22);
  for (const x of [-0.33, 0, 0.33]) shape(pen, '#a3622c', `M${x - 0.14} .42v-.9l.14-.25.14.25v.9z`);
  for (const y of [-0.25, 0.2]) slab(pen, '#6b3d1a', 0, y, 1, 0.13);
}

/** @type {(pen: Pen, bob: number) => void} */
function drawFerry(pen, bob) {
  pen.translate(0, bob);
  oval(pen, '#ffffff30', 0, 0.5, 2.1, 0.3);
  shape(pen, '#6b3d1a', 'M-2-.4h4l-.7 1h-2.6z');
  slab(pen, '#a3622c', 0, -0.35, 4, 0.2);
  slab(pen, '#a5865c', 1.1, -1.3, 0.1, 1.8);
  shape(pen, '#f5ecd2', 'M1.2-2.15q1.1.7 1 1.5h-1z');
}

/** One tile of a gate, whose bars sink into the ground when it opens. @type {(pen: Pen, shut: boolean) => void} */
function drawGate(pen, shut) {
  slab(pen, '#3a3f48', 0, 0, 0.9, 1);
  for (const y of [-0.25, 0.25]) {
    for (const x of [-0.22, 0.22]) {
      oval(pen, '#15181f', x, y, 0.13, 0.09);
      if (shut) shape(pen, '#15181f', `M${x - 0.15} ${y}v-.5l.15-.32.15.32v.5z`);
      if (shut) shape(pen, '#c8d0dc', `M${x - 0.09} ${y}v-.48l.09-.2.09.2v.48z`);
    }
  }
}

/** @type {(pen: Pen, entity: Entity, time: number, tick: number, ours: boolean) => void} */
export function drawEntity(pen, { id, name, components }, time, tick, ours) {
  const { monster, windUp, health, dead, loot, finder, chest, cloaked } = components;
  if (components.barricade) return drawBarricade(pen);
  if (components.gate) return drawGate(pen, Boolean(components.tiles_obstacle));
  const bob = Math.sin(time / 160 + (id % 100)) * 0.04;
  if (components.ferry) return components.ferry.runs ? drawFerry(pen, bob) : undefined;
  if (windUp) {
    oval(pen, '#ff40303a', 0, 0, windUp.reach / 1000);
    oval(pen, '#ff403055', 0, 0, ((windUp.reach / 1000) * (tick - Number(windUp.from))) / Number(windUp.lands - windUp.from));
  }
  if (loot) return drawLoot(pen, loot.items, ours || Boolean(finder), bob);
  if (cloaked) {
    oval(pen, '#b89bff40', 0, -0.45, 0.8 + bob);
    pen.globalAlpha = 0.45;
  }
  oval(pen, '#0004', 0, 0.15, (health?.most ?? 0) > 200 ? 1.2 : 0.6, 0.22);
  if (chest) {
    slab(pen, '#7a4520', 0, -0.2, 1.3, 0.8);
    slab(pen, '#a3622c', 0, -0.5, 1.4, 0.4);
    for (const x of [-0.45, 0.45]) slab(pen, '#ffcf5c', x, -0.25, 0.1, 0.9);
    return oval(pen, '#ffcf5c', 0, -0.28, 0.12);
  }
  if (dead) shape(pen, '#aab2bc', 'M-.4 .15v-.8a.4 .4 0 0 1 .8 0v.8z');
  const height = dead ? 1.1 : monster ? monsters[monster.kind](pen, bob) : drawHero(pen, id, bob);
  pen.globalAlpha = 1;
  if (!dead && health && health.points < health.most) {
    const left = (1.2 * health.points) / health.most;
    slab(pen, '#000a', 0, -height, 1.28, 0.2);
    slab(pen, name ? '#7be08a' : '#ef5d5d', left / 2 - 0.6, -height, left, 0.12);
  }
  if (name) label(pen, name, 0, -height - 0.22, 0.42, ours ? '#9df0b0' : '#fff');
}
