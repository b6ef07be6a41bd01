// Draws the world on every frame, with the player in the middle.
import { drawEntity, drawFire, drawPointer, label, oval } from './art.js';
import { drawScenery, sceneryOf } from './maps.js';
import { colorOf, distance, membersOf, pointOf } from './world.js';

/** @import { Client, Point } from './world.js' */

/**
 * @param {Client} client
 * @param {HTMLCanvasElement} canvas
 */
export function startScene(client, canvas) {
  const pen = /** @type {CanvasRenderingContext2D} */ (canvas.getContext('2d'));
  /** @type {{id: number, at: Point, born: number, lasts: number, draw: (age: number) => void}[]} */
  let effects = [];
  let lostBag = 0; // the arrow to it stays once the note is read

  /**
   * @param {number} id The entity that it follows, for as long as that is in view.
   * @param {number} lasts Milliseconds.
   * @param {(age: number) => void} draw The age runs from 0 to 1.
   */
  function addEffect(id, lasts, draw) {
    const entity = client.entities.get(id);
    if (!entity || !client.me || distance(client.me, entity) === Infinity || document.hidden) return;
    effects.push({ id, at: pointOf(entity.position), born: performance.now(), lasts, draw });
  }

  client.on('space', () => {
    effects = [];
    canvas.animate({ opacity: [0, 1] }, 400);
  });
  client.onEvent('hit', ({ target, damage }) =>
    addEffect(target, 800, (age) => {
      if (age < 0.15) oval(pen, '#fffc', 0, -0.4, 0.6);
      label(pen, `−${damage}`, 0.6, -1.5 - age, 0.65, client.entities.get(target)?.name ? '#ff7b6b' : '#ffe9a8');
    }),
  );
  client.onEvent('swung', ({ by, reach }) =>
    addEffect(by, 260, (age) => {
      pen.strokeStyle = client.entities.get(by)?.name ? '#fff' : '#ff7b6b';
      for (let tail = 1; tail <= 4; tail++) {
        pen.lineWidth = 0.34 / tail;
        pen.beginPath();
        pen.arc(0, 0, reach / 1000 - 0.2, age * 7 - tail * 0.6, age * 7);
        pen.stroke();
      }
    }),
  );

  /** @param {number} time */
  function frame(time) {
    requestAnimationFrame(frame);
    const [width, height] = [innerWidth, innerHeight].map((pixels) => Math.round(pixels * Math.min(devicePixelRatio, 2)));
    if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
    pen.reset();
    const { me } = client;
    const scenery = sceneryOf(client.space?.components.tiles_level?.map ?? client.resources.tiles?.main ?? 'field');
    if (!scenery) return;
    canvas.parentElement?.classList.toggle('dark', scenery.dark);

    const camera = me ? pointOf(client.interpolate(me, time)) : { x: 0, y: 0 };
    const scale = Math.sqrt(width * height) / (innerWidth < 600 ? 20 : 26); // pixels to the metre
    /** @param {Point} at */
    const originAt = (at) => pen.setTransform(scale, 0, 0, scale, width / 2 + (at.x - camera.x) * scale, height / 2 + (at.y - camera.y) * scale);
    originAt({ x: 0, y: 0 });
    drawScenery(pen, scenery);
    for (const fire of scenery.fires) {
      originAt(fire);
      drawFire(pen, fire.size, time + fire.x * 100);
    }
    if (!me) return;

    lostBag = me.components.epitaph?.bag ?? lostBag;
    const friends = new Set(membersOf(client).map(({ player }) => player));
    const here = [...client.entities.values()].filter((entity) => distance(me, entity) < Infinity);
    const figures = here.map((entity) => ({ entity, at: pointOf(client.interpolate(entity, time)) }));
    const depth = (/** @type {typeof figures[0]} */ { entity, at }) => at.y + (entity === me ? 0.5 : 0); // a crowd on one spot must not hide the player
    for (const { entity, at } of figures.sort((a, b) => depth(a) - depth(b))) {
      originAt(at);
      const ours = friends.has(entity.id) || entity.id === lostBag;
      drawEntity(pen, entity, time, client.tick, ours);
      const [x, y] = [at.x - camera.x, at.y - camera.y];
      if (ours && (Math.abs(x) * scale > width / 2 || Math.abs(y) * scale > height / 2)) {
        originAt(camera);
        drawPointer(pen, entity.id === lostBag ? '#ffcf5c' : colorOf(entity.id), Math.atan2(y, x));
      }
    }
    effects = effects.filter(({ born, lasts }) => time < born + lasts);
    for (const effect of effects) {
      const age = Math.max(0, time - effect.born) / effect.lasts;
      effect.at = figures.find(({ entity }) => entity.id === effect.id)?.at ?? effect.at;
      originAt(effect.at);
      pen.globalAlpha = 1 - age ** 3;
      effect.draw(age);
    }
  }
  requestAnimationFrame(frame);
}
