import assert from 'node:assert/strict';
import { createHmac } from 'node:crypto';
import test from 'node:test';
import { eventually, faultsOf, openPage, shows, signUp } from '../../internal/test/testkit/browser.js';
import { change, nameOf, online, press, submit } from './page-kit.js';

const { PAGE, ADMIN, JWT_PAGE, JWT_SECRET } = process.env;
const small = { viewport: { width: 360, height: 640 } };

test('a guest returns, claims its account, looks after it and deletes it', async (t) => {
  const page = await openPage(t, PAGE, small);
  await press(page, 'Start as a guest');
  await online(page);
  const guest = await nameOf(page);
  await press(page, 'Log out');
  await shows(page, '.tickworld-account', 'whoever uses it next');
  await press(page, 'Log out as a guest');
  await press(page, 'Continue as a guest');
  await online(page);
  assert.equal(await nameOf(page), guest);

  await change(page, 'Claim this account', { 'New name': 'Anna ❤️', 'New password': 'short' });
  await shows(page, '.tickworld-account .problem', 'at least 8');
  assert.deepEqual(await faultsOf(page), []);
  await submit(page, { 'New password': 'correct horse' });
  await shows(page, '.tickworld-notices', 'The account is yours.');
  await change(page, 'Change password', { 'Your password': 'correct horse', 'New password': 'battery staple' });
  await shows(page, '.tickworld-notices', 'Your password is changed.');
  await change(page, 'Change name', { 'New name': '<b>Nan</b>', 'Your password': 'correct horse' });
  await shows(page, '.tickworld-account .problem', /password/i);
  await submit(page, { 'Your password': 'battery staple' });
  await shows(page, '.tickworld-notices', 'Your name is changed.');
  assert.equal(await nameOf(page), '<b>Nan</b>');

  await change(page, 'Log out everywhere', { 'Your password': 'battery staple' });
  await shows(page, '.tickworld-login', /logged out everywhere.*Start as a guest/);
  assert.deepEqual(await faultsOf(page), []);
  await submit(page, { Name: '<b>Nan</b>', Password: 'battery staple' });
  await change(page, 'Delete account', { 'Your password': 'battery staple' });
  await shows(page, '.tickworld-login', 'Your account is deleted.');
  assert.equal((await fetch(`${ADMIN}/players/${encodeURIComponent('<b>Nan</b>')}`)).status, 404);
});

test('a guest comes back from another tab in one click, and is told when its ban ends', async (t) => {
  const first = await openPage(t, PAGE, { ...small, locale: 'en-GB', timezoneId: 'Asia/Tokyo' });
  await press(first, 'Start as a guest');
  await online(first);
  await first.reload();
  await online(first);
  const second = await first.context().newPage();
  await second.goto(PAGE);
  await press(second, 'Continue as a guest');
  await press(first, 'Play here');
  await shows(second, '.tickworld-ending', 'playing somewhere else');
  await online(first);

  await change(first, 'Delete account', { 'Type your name to confirm': 'someone' });
  await shows(first, '.tickworld-account .problem', 'not your name');
  const player = `${ADMIN}/players/${encodeURIComponent(await nameOf(first))}`;
  await fetch(`${player}/ban`, { method: 'POST', body: '{"reason":"Too loud","for":"72h"}' });
  const { banUntil } = await (await fetch(player)).json();
  const end = new Date(banUntil).toLocaleTimeString('en-GB', { timeZone: 'Asia/Tokyo', timeStyle: 'short' });
  await shows(first, '.tickworld-ending', new RegExp(`You are banned.*Too loud.*ends on .* ${end}`));
});

test('a guest outlasts the eviction of all that scripts have stored, and a claim empties its cookie', async (t) => {
  const page = await openPage(t, PAGE, small);
  const cookies = () => page.context().cookies();
  await press(page, 'Start as a guest');
  await online(page);
  const guest = await nameOf(page);
  const [{ httpOnly, path, expires }] = await eventually('the cookie', async () => (await cookies()).length > 0 && cookies());
  assert.deepEqual([httpOnly, path, expires > Date.now() / 1000 + 399 * 86_400], [true, '/guest', true]);
  await page.evaluate(() => [localStorage, sessionStorage].forEach((storage) => storage.clear()));
  await page.reload();
  await press(page, 'Continue as a guest');
  await online(page);
  assert.equal(await nameOf(page), guest);
  await change(page, 'Claim this account', { 'New name': 'Quinn', 'New password': 'correct horse' });
  await eventually('the cookie to go', async () => (await cookies()).length === 0);
});

test('a logout everywhere leaves a tab that was replaced nothing to get in with', async (t) => {
  const [first, second] = [await openPage(t, PAGE, small), await openPage(t, PAGE, small)];
  await signUp(first, 'Sam', 'correct horse');
  await online(first);
  await submit(second, { Name: 'Sam', Password: 'correct horse' });
  await online(second);
  await change(second, 'Log out everywhere', { 'Your password': 'correct horse' });
  await shows(second, '.tickworld-login', 'logged out everywhere');
  await press(first, 'Play here');
  await shows(first, '.tickworld-ending', /logged out everywhere.*Log in again/);
});

test('what is said of a change that found no link is still true when the link is back', async (t) => {
  const page = await openPage(t, PAGE, small);
  let link;
  let down = false;
  await page.routeWebSocket(/./, (socket) => (down ? socket.close() : (link = socket).connectToServer()));
  await page.reload();
  await press(page, 'Start as a guest');
  await online(page);
  down = true;
  await link.close();
  await shows(page, '.tickworld-status', 'Reconnecting');
  await change(page, 'Claim this account', { 'New name': 'Pia', 'New password': 'correct horse' });
  await shows(page, '.tickworld-account .problem', 'connected');
  down = false;
  await online(page);
  await shows(page, '.tickworld-account .problem', 'You were not connected, so that was not done.');
  await page.keyboard.press('Enter');
  await shows(page, '.tickworld-notices', 'The account is yours.');
});

test('one click takes back a player whom an operator has renamed', async (t) => {
  const [first, second] = [await openPage(t, PAGE, small), await openPage(t, PAGE, small)];
  await signUp(first, 'Rude', 'correct horse');
  await online(first);
  await fetch(`${ADMIN}/players/Rude/rename`, { method: 'POST', body: '{"name":"Polite"}' });
  await eventually('the page to have the new name', async () => (await nameOf(first)) === 'Polite');
  await submit(second, { Name: 'Polite', Password: 'correct horse' });
  await press(first, 'Play here');
  await shows(second, '.tickworld-ending', 'playing somewhere else');
  await online(first);
});

test('a player whose token has no name is asked for one, and a game can bring the token', async (t) => {
  const part = (value) => Buffer.from(JSON.stringify(value)).toString('base64url');
  const signed = `${part({ alg: 'HS256' })}.${part({ sub: 'one', exp: Math.round(Date.now() / 1000) + 3600 })}`;
  const page = await openPage(t, JWT_PAGE, small);
  const jwt = `${signed}.${createHmac('sha256', JWT_SECRET).update(signed).digest('base64url')}`;
  await submit(page, { 'Sign-in token': jwt });
  await submit(page, { Name: 'Olive' });
  await online(page);
  assert.equal(await nameOf(page), 'Olive');
  await press(page, 'Account');
  await press(page, 'Change name');
  await shows(page, '.tickworld-account', 'sign in as before');
  await press(page, 'Cancel');

  await page.route('**/main.js', async (route) => {
    const response = await route.fetch();
    await route.fulfill({ response, body: (await response.text()).replace('intro:', `getJWT: async () => '${jwt}', intro:`) });
  });
  await press(page, 'Log out');
  await press(page, 'Play');
  await change(page, 'Delete account', { 'Type your name to confirm': 'Olive' });
  await shows(page, '.tickworld-login', 'Your account is deleted.');
});
