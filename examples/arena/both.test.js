import assert from 'node:assert/strict';
import test from 'node:test';
import { shows } from '../../internal/test/testkit/browser.js';
import { join, post } from './page-kit.js';

async function say(page, channel, text, to) {
  await page.getByLabel('Who hears it').selectOption(channel);
  if (to) await page.getByLabel('Whisper to').fill(to);
  await page.getByLabel('Say something').fill(text);
  await page.keyboard.press('Enter');
}

test('a player sails to the isle, talks across the water, and sails back', async (t) => {
  const { address: url } = (await (await fetch(`${process.env.ARENA}/worlds`)).json()).worlds.find(({ name }) => name === 'main');
  const [ann, bob] = await Promise.all([join(t, url, 'Ann', { hasTouch: true }), join(t, url, 'Bob')]);
  assert.equal(await ann.locator('.tickworld-login nav').count(), 0, 'the form offers a world in which nobody may start');
  await shows(ann, '#ferry', 'To the isle, for 1 gem.');
  await ann.tap('#sail');
  await shows(ann, '#news', 'The fare is a gem.');
  await post('Ann', 'share', { glory: 7, spoils: { gem: 2 } });
  await shows(ann, '#bag', '2 gems');
  await ann.evaluate(() => (globalThis.sameDocument = true));
  await ann.tap('#sail');
  await shows(ann, '#news', 'You land on the isle.');
  await shows(ann, '#bag', '1 gem');
  assert.ok(await ann.evaluate(() => globalThis.sameDocument));

  await Promise.all([ann.tap('#chat-tab'), bob.keyboard.press('Enter')]);
  await say(bob, 'Everyone', '<b>ahoy</b>');
  await shows(ann, '#lines', 'Bob: <b>ahoy</b>');
  await say(ann, 'Whisper', 'psst', 'Rob');
  await shows(ann, '#chat .status', 'Nobody has that name.');
  await ann.getByLabel('Whisper to').fill('bob');
  const statusOnceSent = (panel) => (panel.querySelector('form').requestSubmit(), panel.querySelector('.status').textContent);
  assert.equal(await ann.locator('#chat').evaluate(statusOnceSent), 'One moment…');
  await shows(bob, '#lines', 'Ann (whispers): psst');
  await bob.click('#board-tab');
  await shows(bob, '#weekly', '1. Ann7');
  await shows(bob, '#board', /The week ends on .* 30, 20, and 10 gems/);

  await ann.reload(); // at the mainland's address
  await shows(ann, '#bag', '1 gem');
  await ann.keyboard.down('w');
  await shows(ann, '#ferry', 'To the mainland');
  await ann.keyboard.up('w');
  await ann.tap('#sail');
  await shows(ann, '#news', 'You land on the mainland.');
  await shows(ann, '#bag', '0 gems');
});
