import assert from 'node:assert/strict';
import test from 'node:test';
import { ask, faultsOf, shows } from '../../internal/test/testkit/browser.js';
import { join, logIn } from './page-kit.js';

test('a sale, a parcel and the leaderboard, by mouse and by touch', async (t) => {
  const url = process.env.ARENA;
  const [ann, bob] = await Promise.all([join(t, url, '<i>Ann</i>', { password: 'correct horse' }), logIn(t, url, 'Bob', { hasTouch: true })]);
  await ann.click('#market-tab');
  await ann.getByLabel('Price in gems').fill('4');
  await ann.click('#market .main');
  await shows(ann, '#market .status', 'On offer');
  await bob.tap('#market-tab');
  await shows(bob, '#market li', '1 potion for 4 gems<i>Ann</i>');
  const { y } = await bob.locator('#market li').boundingBox();
  await bob.tap('#market li button');
  await shows(bob, '#market .status', 'You buy 1 potion.');
  assert.equal((await bob.locator('#market li').boundingBox()).y, y, 'the answer moves no row under a finger');
  await bob.getByRole('button', { name: 'Log out' }).tap({ trial: true }); // the panel covers neither it nor the connection's state
  assert.deepEqual(await faultsOf(bob), []);
  await shows(ann, '#market li button:disabled', 'Gone');

  await bob.tap('#mail-tab');
  await bob.getByLabel('To whom').fill('Nobody');
  await bob.getByLabel('A note').fill('<b>thanks</b>');
  await bob.tap('#mail .main');
  await shows(bob, '#mail .status.failed', 'Nobody has that name.');
  assert.deepEqual(await faultsOf(bob), []);
  await bob.getByLabel('To whom').fill('<i>ann</i>');
  await bob.locator('#mail').getByLabel('How many').fill('1');
  await bob.tap('#mail .main');
  await shows(bob, '#mail .status', 'Sent to');
  await ask('crash');
  await shows(bob, '.tickworld-status', /^(?!Online)/);
  await ask('start');
  for (const page of [ann, bob]) await shows(page, '.tickworld-status', 'Online');
  assert.doesNotMatch(await bob.locator('.tickworld-notices').textContent(), /undone/);

  await ann.click('#mail-tab');
  await shows(ann, '#mail li', 'Bob 1 gem<b>thanks</b>');
  await ann.locator('#mail li', { hasText: 'Bob bought your potion.' }).getByRole('button').click();
  await shows(ann, '#bag', '4 gems');
  await ann.click('#board-tab');
  await shows(ann, '#all-time li', '1. Bob12');
  assert.equal(await ann.locator('#panels i, #panels small b').count(), 0);

  const longest = 'W'.repeat(32);
  for (const name of ['Account', 'Change name']) await bob.getByRole('button', { name }).tap();
  await bob.getByLabel('New name').fill(longest);
  await bob.getByLabel('Your password').fill('correct horse');
  await bob.keyboard.press('Enter');
  await shows(ann, '#board li', longest);
  assert.ok(await ann.locator('#board').evaluate((board) => board.scrollWidth <= board.clientWidth), 'a long name fits the board');
});
