// The page against worlds with a single seat.
import assert from 'node:assert/strict';
import test from 'node:test';
import { openPage, shows, signUp } from '../../internal/test/testkit/browser.js';
import { Client } from '../sdk/tickworld.js';
import { online, press, submit } from './page-kit.js';

const { PAGE, OPEN_PAGE } = process.env;
const password = 'correct horse';

/** Logs in a client, and returns it once it has the seat or a place in the queue. */
async function arrive(t, page, credentials) {
  const client = new Client({ url: `${page.replace('http', 'ws')}/ws` });
  t.after(() => client.logout());
  await Promise.race([client.login(credentials), new Promise((resolve) => client.on('state', ({ queue }) => queue && resolve()))]);
  return client;
}

test('a page that is reloaded in the queue goes on waiting, until its player leaves the queue', async (t) => {
  const seated = await arrive(t, OPEN_PAGE, { name: 'Seated' });
  const page = await openPage(t, OPEN_PAGE);
  await signUp(page, 'Ann');
  await shows(page, '.tickworld-ending', 'You are next');
  await page.reload();
  await shows(page, '.tickworld-ending', 'You are next');
  await press(page, 'Leave the queue');

  await press(page, 'Start as a guest');
  await shows(page, '.tickworld-ending', 'number 2 of 2'); // Ann's place is still held
  await arrive(t, OPEN_PAGE, { name: 'Later' });
  await page.reload();
  await shows(page, '.tickworld-ending', 'number 2 of 3');
  await seated.logout();
  await online(page);
  assert.equal(await page.evaluate('history.state.tickworld'), undefined);
});

test('a password is not stored, so a reload in the queue asks for it and says why', async (t) => {
  await arrive(t, PAGE, { name: 'Seated', password });
  const page = await openPage(t, PAGE);
  await signUp(page, 'Ann', password);
  await shows(page, '.tickworld-ending', 'You are next');
  await arrive(t, PAGE, { name: 'Later', password });
  assert.doesNotMatch(await page.evaluate('JSON.stringify([history.state, sessionStorage, localStorage])'), /horse/);
  await page.reload();
  await shows(page, '.tickworld-login .news', 'Log in again now to keep your turn');
  await submit(page, { Password: password });
  await shows(page, '.tickworld-ending', 'You are next');
});
