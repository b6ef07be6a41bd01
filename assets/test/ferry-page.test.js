// The page against the worlds of testkit.Ferry.
import assert from 'node:assert/strict';
import test from 'node:test';
import { ask, eventually, faultsOf, openPage, shoot, shows, signUp } from '../../internal/test/testkit/browser.js';
import { Client } from '../sdk/tickworld.js';
import { nameOf, online, press, submit } from './page-kit.js';

const { PAGE, URL: url } = process.env;
const say = (page, text) => submit(page, { Message: text });

test('a page follows its player to another world, finds it there after a reload, and waits while that is down', async (t) => {
  const page = await openPage(t, PAGE);
  const addresses = [];
  page.on('websocket', (socket) => addresses.push(socket.url()));
  await press(page, 'Start as a guest');
  await online(page);
  await page.evaluate('window.sameLoad = true');
  await say(page, 'sail to isle');
  await shows(page, '#place', '7, 8 m');
  await eventually('the other world’s socket', () => new Set(addresses).size === 2);
  await online(page);
  await shows(page, '#coins', /^99$/);
  assert.deepEqual([await page.evaluate('window.sameLoad'), page.url()], [true, `${PAGE}/`]);

  await page.reload();
  await shows(page, '#place', '7, 8 m');
  await ask('stop-isle');
  await shows(page, '.tickworld-ending', 'Waiting for isle');
  await shoot(page, 'world-down');
  await ask('start-isle');
  await online(page);
  await say(page, 'sail to main');
  await shows(page, '#coins', /^98$/);
  await eventually('the first world’s socket', () => addresses.at(-1) === addresses[0]);
  await online(page);
  assert.ok(addresses.every((address) => address.endsWith('/ws?announce')), addresses.join());
  await press(page, 'Log out');
  await press(page, 'Log out as a guest');
  await shows(page, '.tickworld-login', 'Your player is saved.');
});

test('a page shows a refusal, its place in the queue, why it cannot log out, and maintenance', async (t) => {
  const page = await openPage(t, PAGE, { viewport: { width: 360, height: 640 } });
  await signUp(page, 'Outlaw');
  await shows(page, '.tickworld-login .problem', 'No <b>outlaws</b> here.');
  assert.equal(await page.getByRole('button', { name: 'Create account' }).count(), 0);
  await shoot(page, 'refused');

  const [seated, next] = [new Client({ url }), new Client({ url })];
  t.after(() => [seated, next].forEach((client) => client.close()));
  await seated.login({ name: 'Seated' });
  const nextIsIn = next.login({ name: 'Next' });
  await new Promise((resolve) => next.on('state', ({ queue }) => queue && resolve()));
  await signUp(page, 'Third');
  await shows(page, '.tickworld-ending', /The world is full.*number 2 of 2 in the queue.*Leave the queue/);
  assert.deepEqual(await faultsOf(page), []);
  await shoot(page, 'queue');
  await seated.logout();
  await shows(page, '.tickworld-ending', 'You are next');
  await nextIsIn;
  await next.logout();
  await online(page);
  assert.equal(await nameOf(page), 'Third');

  await say(page, 'fight');
  await press(page, 'Log out');
  await shows(page, '.tickworld-notices', /You are in a fight. Try again in \d\d s./);
  await shoot(page, 'held');

  await say(page, 'yield');
  await ask('close');
  await shows(page, '.tickworld-ending', /Closed for maintenance.*Back at <b>noon<\/b>/);
  await shoot(page, 'maintenance');
  await ask('open');
  await online(page);
});
