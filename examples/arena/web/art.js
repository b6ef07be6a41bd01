// How everything looks. The pen's unit is a metre, and an entity is drawn around the pen's origin.

/** @import { Entity } from '/sdk/tickworld.js' */
/** @import { Box, Items, Terrain } from './world.js' */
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
  pen.save();
  pen.translate(x, y);
  pen.scale(size / 20, size / 20); // browsers set fonts of under a pixel badly
  Object.assign(pen, { font: '700 20px system-ui', textAlign: 'center', lineJoin: 'round', lineWidth: 5, strokeStyle: '#000a', fillStyle: color });
  pen.strokeText(text, 0, 0);
  pen.fillText(text, 0, 0);
  pen.restore();
}

/** The same number from 0 to 1 for the same tile. @type {(x: number, y: number) => number} */
const grain = (x, y) => Math.abs(Math.sin(x * 12.9 + y * 78.2) * 43758.5) % 1;

/** @type {(box: Box, size: number, draw: (x: number, y: number) => void) => void} */
function eachTile({ x, y, width, height }, size, draw) {
  for (let across = size / 2; across < width; across += size) {
    for (let down = size / 2; down < height; down += size) draw(x - width / 2 + across, y - height / 2 + down);
  }
}

/** @type {(pen: Pen, terrain: Terrain, time: number) => void} */
export function drawTerrain(pen, { field, camp, walls }, time) {
  slab(pen, '#454e58', field.x, field.y, field.width + 1.2, field.height + 1.2);
  slab(pen, '#2f5240', field.x, field.y, field.width, field.height);
  eachTile(field, 2, (x, y) => {
    const [a, b] = [grain(x, y), grain(y, x)];
    if (a < 0.45) slab(pen, a < 0.2 ? '#2d4e3d' : '#325743', x, y, 2, 2);
    if (b < 0.4) shape(pen, '#477557', `M${x + a - 0.5} ${y + b}l-.1-.3.2.2.08-.36.08.36.2-.2-.1.3z`);
    else if (b > 0.93) oval(pen, a < 0.5 ? '#e8d98a' : '#c9a0dc', x + a - 0.5, y, 0.09);
  });

  slab(pen, '#5c4d3c', camp.x, camp.y, camp.width, camp.height);
  eachTile(camp, 1, (x, y) => slab(pen, grain(x, y) < 0.5 ? '#6f5d48' : '#77644d', x, y, 0.93, 0.93));
  const flicker = Math.sin(time / 90) * 0.08;
  for (const radius of [2.2, 1.5, 0.9]) oval(pen, '#ffb04022', 3, -2, radius + flicker);
  oval(pen, '#3a332e', 3, -1.9, 0.6, 0.36);
  shape(pen, '#ff8a30', `M3 ${-3.1 - flicker}q.9 1.2 0 1.3q-.9-.1 0-1.3`);
  shape(pen, '#ffe070', `M3 ${-2.5 + flicker}q.45 .65 0 .68q-.45 0 0-.68`);

  for (const { x, y, width, height } of walls) {
    slab(pen, '#0003', x + 0.18, y + 0.22, width, height);
    slab(pen, '#414a56', x, y, width, height);
  }
  for (const wall of walls) {
    slab(pen, '#606c7a', wall.x, wall.y - 0.35, wall.width, wall.height);
    eachTile(wall, 1, (x, y) => slab(pen, grain(x, y) < 0.5 ? '#7d8997' : '#8793a1', x, y - 0.35, 0.9, 0.9));
  }
}

/** @type {(pen: Pen, color: string, y: number, apart: number) => void} */
function eyes(pen, color, y, apart) {
  for (const x of [-apart, apart]) oval(pen, color, x, y, 0.06, 0.08);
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
};

/** @type {(pen: Pen, id: number, bob: number) => number} */
function drawHero(pen, id, bob) {
  shape(pen, '#dfe6ee', `M.42 ${bob - 0.2}l.22-.85.14-.16.04.2-.26.85z`);
  shape(pen, `hsl(${(id * 137 + 70) % 360} 70% 58%)`, 'M-.45 .1q0-.9.45-.9t.45.9q-.45.2-.9 0');
  oval(pen, '#f4cfa6', 0, -0.85 - bob, 0.3);
  shape(pen, '#b9c3cf', `M-.33 ${-0.88 - bob}a.33 .35 0 0 1 .66 0z`);
  eyes(pen, '#2a2020', -0.78 - bob, 0.11);
  return 1.45;
}

/** @type {(pen: Pen, items: Items, bob: number) => void} */
function drawLoot(pen, items, bob) {
  oval(pen, '#5de0f028', 0, -0.15, 0.6 + bob);
  if (items.blade) shape(pen, '#dfe6ee', 'M-.5 0l-.1-.8.08-.2.12.18.06.8z');
  if (items.potion) shape(pen, '#ff8fc0', 'M.33-.62h.16v.2a.23 .23 0 1 1-.16 0z');
  if (items.gem) shape(pen, '#5de0f0', `M0 ${bob + 0.05}l-.32-.4.15-.2h.34l.15.2z`);
}

/** @type {(pen: Pen, entity: Entity, time: number, tick: number) => void} */
export function drawEntity(pen, { id, name, components }, time, tick) {
  const { monster, windUp, health, dead, loot, chest } = components;
  const bob = Math.sin(time / 160 + (id % 100)) * 0.04;
  if (windUp) {
    oval(pen, '#ff40303a', 0, 0, windUp.reach / 1000);
    oval(pen, '#ff403055', 0, 0, ((windUp.reach / 1000) * (tick - windUp.from)) / (windUp.lands - windUp.from));
  }
  if (loot) return drawLoot(pen, loot.items, bob);
  oval(pen, '#0004', 0, 0.15, monster?.kind === 'ogre' ? 1.2 : 0.6, 0.22);
  if (chest) {
    slab(pen, '#7a4520', 0, -0.2, 1.3, 0.8);
    slab(pen, '#a3622c', 0, -0.5, 1.4, 0.4);
    for (const x of [-0.45, 0.45]) slab(pen, '#ffcf5c', x, -0.25, 0.1, 0.9);
    return oval(pen, '#ffcf5c', 0, -0.28, 0.12);
  }
  if (dead) shape(pen, '#aab2bc', 'M-.4 .15v-.8a.4 .4 0 0 1 .8 0v.8z');
  const height = dead ? 1.1 : monster ? monsters[monster.kind](pen, bob) : drawHero(pen, id, bob);
  if (!dead && health.points < health.most) {
    const left = (1.2 * health.points) / health.most;
    slab(pen, '#000a', 0, -height, 1.28, 0.2);
    slab(pen, name ? '#7be08a' : '#ef5d5d', left / 2 - 0.6, -height, left, 0.12);
  }
  if (name) label(pen, name, 0, -height - 0.22, 0.42, '#fff');
}
