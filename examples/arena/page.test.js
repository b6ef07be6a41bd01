import assert from 'node:assert/strict';
import test from 'node:test';
import { Client } from '../../assets/sdk/tickworld.js';
import { ask, shows } from '../../internal/test/testkit/browser.js';
import { join } from './page-kit.js';

test('a party forms, talks, hides and shares a crypt', async (t) => {
  const url = process.env.BY_THE_CRYPT;
  const [ann, bob] = await Promise.all([join(t, url, '<i>Ann</i>'), join(t, url, 'Bob', { hasTouch: true })]);
  await bob.tap('#party-tab');
  await shows(bob, '#party li', '<i>Ann</i>');
  await ann.keyboard.press('c');
  await bob.locator('#party li').waitFor({ state: 'detached' });

  await bob.getByLabel('A name').fill('<i>Ann</i>');
  await bob.keyboard.press('Enter');
  await ann.click('#help-tab'); // an invitation lies over even the tallest panel
  await ann.click('#decline');
  await shows(bob, '#party .status', '<i>Ann</i> declines your invitation.');
  await ann.click('#party-tab');
  await ann.getByLabel('Invite Bob').click();
  await bob.tap('#accept');
  await shows(ann, '#party .status', 'You are now in a party with Bob.');
  await ann.keyboard.press('NumpadEnter'); // either Enter opens the chat
  await ann.getByLabel('Who hears it').selectOption('Party');
  await ann.getByLabel('Say something').fill('<b>follow me</b>');
  await ann.keyboard.press('Enter');
  await shows(bob, '#news', '<i>Ann</i> (party): <b>follow me</b>');
  assert.equal(await bob.locator('#hud i, #news b').count(), 0);

  await ann.keyboard.down('w');
  await shows(ann, '#crypt', 'The lich sleeps');
  await ann.keyboard.up('w');
  await shows(ann, '#members', 'elsewhere');
  const phone = ann.viewportSize();
  await ann.setViewportSize({ width: 1100, height: 640 });
  const [goal, tabs] = await Promise.all(['#crypt', '#tabs'].map((part) => ann.locator(part).boundingBox()));
  assert.ok(goal.x + goal.width <= tabs.x, 'the goal covers no tab');
  await ann.setViewportSize(phone);

  // One thumb steers while the other taps.
  const screen = await bob.context().newCDPSession(bob);
  const touch = (type, ...touchPoints) => screen.send('Input.dispatchTouchEvent', { type, touchPoints });
  await bob.tap('#party-tab');
  const tab = await bob.locator('#mail-tab').boundingBox();
  const [steering, tapping] = [{ id: 0, x: 180, y: 190 }, { id: 1, x: tab.x + 9, y: tab.y + 9 }];
  await touch('touchStart', { ...steering, y: 250 });
  await touch('touchMove', steering);
  await touch('touchStart', steering, tapping);
  await touch('touchEnd', tapping);
  await shows(bob, '#mail', 'Your mailbox');
  await shows(ann, '#members', /Bob\d+ m/);

  await ann.click('#party-tab');
  await ann.getByRole('button', { name: 'Leave the party' }).click();
  await shows(ann, '#party .status', 'Pick up your loot and walk out first.');
  await ask('restart');
  await shows(ann, '#shown-out', 'The crypt closed while you were away.');
});

test('on a phone a party takes one row, and hears who leaves it', async (t) => {
  const url = process.env.BY_THE_CRYPT;
  const [fay, gus] = [0, 1].map(() => new Client({ url: `${url.replace('http', 'ws')}/ws` }));
  t.after(() => [fay, gus].forEach((client) => client.close()));
  const [page] = await Promise.all([join(t, url, 'Eve'), fay.login({ name: 'Fay' }), gus.login({ name: 'Gus' })]);
  await fay.command('invite', { name: 'Eve' });
  await page.click('#accept');
  await shows(page, '#news', 'You are now in a party with Fay.');
  await gus.command('invite', { name: 'Eve' });
  await shows(page, '#own-party', 'You would leave your own.');

  await page.click('#party-tab');
  await page.getByLabel('Invite Gus').click();
  await shows(page, '#party .status', 'You invite Gus.');
  await gus.command('accept');
  await shows(page, '#party .status', 'You are now in a party with Fay and Gus.');
  const rows = await page.locator('#members li').evaluateAll((frames) => frames.map((frame) => frame.offsetTop));
  assert.deepEqual(rows, [rows[0], rows[0]]);
  await fay.command('leaveParty');
  await shows(page, '#party .status', 'Fay left the party.');
});

test('one player slays another, and carries the spilled bag home', async (t) => {
  const url = process.env.BY_THE_HOUSE;
  const [cat, dan] = await Promise.all([join(t, url, 'Cat'), join(t, url, 'Dan')]);
  await cat.keyboard.down('Space');
  await shows(dan, '#news', 'Dan was slain by Cat.');
  await shows(dan, '#bag', '0 potions');
  await dan.reload();
  await shows(dan, '#epitaph', 'You were slain by Cat, and dropped 2 potions. Your bag is gone: someone took it, or it rotted.');
  await dan.close();
  await shows(cat, '#bag', '4 potions');
  await cat.keyboard.up('Space');

  await cat.mouse.move(180, 240);
  await cat.mouse.down();
  await cat.mouse.move(180, 180);
  await shows(cat, '#chest', 'Your chest');
  await cat.mouse.up();
  await cat.getByLabel('Store a potion').click();
  await cat.reload();
  await shows(cat, '#shelves', '2 potions');
  await shows(cat, '#bag', '3 potions');
});
