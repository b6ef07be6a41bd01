import assert from 'node:assert/strict';
import test from 'node:test';
import { ask, faultsOf, shows } from '../../internal/test/testkit/browser.js';
import { logIn, post } from './page-kit.js';

/** Lists the controls that are too small for a thumb, and the parts of the screen that overlap or leave it. */
const crowdingOf = (page) => page.evaluate(() => {
  const { document, innerWidth, innerHeight } = globalThis;
  const boxes = (selector) => [...document.querySelectorAll(selector)].filter((e) => e.checkVisibility()).map((e) => [e.id || e.textContent, e.getBoundingClientRect()]);
  const faults = boxes('button, input, select').filter(([, box]) => Math.min(box.width, box.height) < 44).map(([name]) => `small: ${name}`);
  const panel = boxes('#panels > *'); // which may lie over the news and the cards
  const parts = [...boxes('#hero, #tabs, #skills'), ...(panel.length ? panel : boxes('#members, #news, #cards'))].filter(([, box]) => box.height);
  for (const [i, [name, a]] of parts.entries()) {
    if (a.top < 0 || a.left < 0 || a.right > innerWidth || a.bottom > innerHeight) faults.push(`off the screen: ${name}`);
    for (const [other, b] of parts.slice(0, i)) {
      if (a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom) faults.push(`${name} covers ${other}`);
    }
  }
  return faults;
});

test('a phone shows a share, a full mailbox and a flood of news, with nothing covered or too small', async (t) => {
  const ann = await logIn(t, process.env.ARENA, 'Ann', { hasTouch: true });
  await post('Ann', 'share', { glory: 25, spoils: { gem: 10, blade: 1 } });
  await post('Ann', 'share', { glory: 2, spoils: { gem: 2 } });
  await shows(ann, '#shares', 'your share of a fight that you left: 12 gems, 1 blade, 27 glory.');
  await shows(ann, '#forge', '+4 a hit');
  await ann.tap('#forge');
  await shows(ann, '#news', 'You forge a blade. Each in your bag adds 4 damage.');

  await Promise.all(Array.from({ length: 21 }, () => post('Ann', 'parcel', { from: 'Bob', note: 'Hello' })));
  await shows(ann, '#news', 'your mailbox is full');
  await post('Ann', 'parcel', { from: 'The market', note: 'Sold.', goods: { item: 'gem', count: 99 }, official: true });
  await ann.tap('#mail-tab');
  await shows(ann, '#mail-full', 'parcels from players have to wait');
  await ann.getByLabel('Collect the parcel from The market').tap();
  await shows(ann, '#bag', '106 gems');
  await ann.tap('#help-tab');
  await shows(ann, '#help', 'Cloak hides you from all but your party');
  await ann.tap('#help-tab');

  await ann.locator('#news').evaluate((news) => news.append('A long line of news. '.repeat(30)));
  for (const [width, height] of [[360, 640], [320, 568], [740, 360], [568, 320], [1280, 720]]) {
    await ann.setViewportSize({ width, height });
    assert.deepEqual([...(await crowdingOf(ann)), ...(await faultsOf(ann))], [], `at ${width} by ${height}`);
    for (const tab of await ann.locator('#tabs button').all()) {
      await tab.dispatchEvent('click');
      assert.deepEqual(await crowdingOf(ann), [], `${await tab.textContent()} at ${width} by ${height}`);
    }
    await ann.keyboard.press('Escape');
  }
});

test('a fight says what leaving costs, and a refused logout says why and for how long', async (t) => {
  const page = await logIn(t, process.env.ARENA, 'Tough');
  await shows(page, '#fight', 'If you leave now, your body stays and can be slain.');
  await page.getByRole('button', { name: 'Log out' }).click();
  await shows(page, '.tickworld-notices', /You cannot leave in the middle of a fight. Try again in [1-5] s./);
});

test('a death that the page missed says so, and where the bag lies', async (t) => {
  await ask('dieElsewhere');
  const page = await logIn(t, process.env.ARENA, 'Frail');
  await shows(page, '#epitaph', /While you were away, you were slain by the slime, and dropped 2 potions. Your bag lies 17 m north of the camp, for anyone to take. It rots in \d+ s./);
});
