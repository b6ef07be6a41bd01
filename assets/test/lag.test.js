// Measures how the stock page answers keys, with prediction and without.
import test from 'node:test';
import { setTimeout } from 'node:timers/promises';
import { openPage, signUp } from '../../internal/test/testkit/browser.js';
import { online } from './page-kit.js';

// Runs in the page, and notes each key, and where each frame puts the player.
async function watch() {
  const { Client } = await import('/sdk/tickworld.js');
  const notes = (globalThis.notes = { keys: [], frames: [], corrections: [] });
  const { interpolate } = Client.prototype;
  Client.prototype.interpolate = function (entity, time) {
    const at = interpolate.call(this, entity, time);
    if (notes.frames.length === 0) this.on('correction', ({ x, y }) => notes.corrections.push(Math.round(Math.hypot(x, y))));
    if (entity === this.me && notes.frames.at(-1)?.time !== time) notes.frames.push({ time, drawnAt: performance.now(), x: Number(at.x) });
    if (entity === this.me) notes.where = () => Number(interpolate.call(this, entity, performance.now()).x);
    return at;
  };
  for (const type of ['keydown', 'keyup']) globalThis.addEventListener(type, () => notes.keys.push({ time: performance.now(), x: notes.where() }));
}

const spread = (list) => {
  const sorted = list.map(Math.round).sort((a, b) => a - b);
  return `median ${sorted[sorted.length >> 1]}, most ${sorted.at(-1)}`;
};

for (const predict of [true, false]) {
  test(`predict: ${predict}`, async (t) => {
    const page = await openPage(t, process.env.PAGE, { everyFrame: true });
    await page.route('**/main.js', async (route) => {
      const response = await route.fetch();
      await route.fulfill({ response, body: (await response.text()).replace('predict: true', `predict: ${predict}`) });
    });
    await page.reload();
    await signUp(page, `Walker ${predict}`);
    await online(page);
    await page.evaluate(watch);
    await setTimeout(1000);
    for (let press = 0; press < 12; press++) {
      await page.keyboard.press('d', { delay: 400 + press * 7 });
      await setTimeout(600);
    }

    const { keys, frames, corrections } = await page.evaluate(() => ({ ...globalThis.notes, where: undefined }));
    const presses = keys.filter((_, i) => i % 2 === 0).map((down, i) => {
      const [up, next] = keys.slice(2 * i + 1);
      const after = frames.filter(({ drawnAt }) => drawnAt > down.time && drawnAt < (next?.time ?? Infinity));
      const first = after.findIndex(({ x }) => x > down.x);
      return { frames: first + 1, wait: after[first].drawnAt - down.time, slide: Math.abs(after.at(-1).x - up.x) };
    });
    t.diagnostic(`frames from key to motion: ${spread(presses.map((press) => press.frames))}`);
    t.diagnostic(`ms from key to motion: ${spread(presses.map((press) => press.wait))}`);
    t.diagnostic(`mm of slide: ${spread(presses.map((press) => press.slide))}`);
    t.diagnostic(`corrections, in mm: [${corrections}]`);
    if (process.env.SCREENSHOT && predict) await page.screenshot({ path: process.env.SCREENSHOT });
  });
}
