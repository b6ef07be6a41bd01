// What the page says when a login or a change to an account meets a slip, a lost link or a frozen server.
import assert from 'node:assert/strict';
import test from 'node:test';
import { ask, eventually, faultsOf, openPage, shoot, shows, signUp } from '../../internal/test/testkit/browser.js';
import { change, nameOf, online, press, submit } from './page-kit.js';

const { PAGE, ADMIN } = process.env;
const password = 'correct horse';
const operate = (method, path, body) => fetch(`${ADMIN}/players/${path}`, { method, body: JSON.stringify(body) });

/** Opens the page on a link that can go down: at once, or in place of the next message that matches. */
async function openOnPoorLink(t) {
  const page = await openPage(t, 'about:blank', { viewport: { width: 360, height: 640 } });
  const link = { down: false, losing: undefined, cut: () => {} };
  await page.routeWebSocket(/./, (socket) => {
    if (link.down) return socket.close();
    const server = socket.connectToServer();
    link.cut = () => {
      Object.assign(link, { down: true, losing: undefined });
      return Promise.all([socket.close(), server.close()]);
    };
    socket.onMessage((message) => (link.losing?.test(message) ? link.cut() : server.send(message)));
    server.onMessage((message) => (link.losing?.test(message) ? link.cut() : socket.send(message)));
  });
  await page.goto(PAGE);
  const restore = async () => {
    await eventually('the link to go down', () => link.down);
    link.down = false;
    await page.evaluate("dispatchEvent(new Event('online'))");
  };
  return { page, link, restore };
}

test('a name that is nobody’s makes no account unasked, and a password can be shown', async (t) => {
  const page = await openPage(t, PAGE, { viewport: { width: 360, height: 640 } });
  await submit(page, { Name: 'Alcie', Password: password });
  await shows(page, '.tickworld-login', /Nobody is named “Alcie”.*Create account/);
  await press(page, 'Show');
  assert.equal(await page.getByLabel('Password').getAttribute('type'), 'text');
  assert.deepEqual(await faultsOf(page), []);
  await shoot(page, 'unknown-name');
  await submit(page, { Name: 'Alice' });
  await shows(page, '.tickworld-login', 'Nobody is named “Alice”');
  await press(page, 'Create account');
  await online(page);
  assert.equal((await operate('GET', 'Alcie')).status, 404);
  assert.equal(await page.getByLabel('Password').getAttribute('type'), 'password');
  const heights = await page.locator('.tickworld-menu button').evaluateAll((buttons) => buttons.map((button) => button.offsetHeight));
  assert.deepEqual(heights, [44, 44]);
});

test('each change to an account is reported truly, whether its request or its answer is lost', async (t) => {
  const { page, link, restore } = await openOnPoorLink(t);
  const answer = /"type":"account","seq"/;
  await press(page, 'Start as a guest');
  await online(page);

  link.losing = /"type":"claim"/;
  await change(page, 'Claim this account', { 'New name': 'Bob', 'New password': password });
  await shows(page, '.tickworld-account .problem', 'You will hear whether that was done');
  await shoot(page, 'change-waiting');
  await restore();
  await shows(page, '.tickworld-account .problem', 'that was not done');

  link.losing = answer;
  await page.keyboard.press('Enter');
  await restore();
  await shows(page, '.tickworld-notices', 'The account is yours.');
  assert.deepEqual([await nameOf(page), await page.evaluate('localStorage.length')], ['Bob', 0]);

  for (const [title, fields, where, done] of [
    ['Change password', { 'Your password': password, 'New password': 'battery staple' }, '.tickworld-notices', 'Your password is changed.'],
    ['Change name', { 'New name': 'Rob', 'Your password': 'battery staple' }, '.tickworld-notices', 'Your name is changed.'],
    ['Log out everywhere', { 'Your password': 'battery staple' }, '.tickworld-login', 'You are logged out everywhere.'],
    ['Delete account', { 'Your password': 'battery staple' }, '.tickworld-login', 'Your account is deleted.'],
  ]) {
    if (title === 'Delete account') await submit(page, { Name: 'Rob', Password: 'battery staple' });
    await online(page);
    link.losing = answer;
    await change(page, title, fields);
    await restore();
    await shows(page, where, done);
  }
});

test('a guest that was claimed unseen is not replaced unasked', async (t) => {
  const { page, link, restore } = await openOnPoorLink(t);
  await press(page, 'Start as a guest');
  link.losing = /"type":"account","seq"/;
  await change(page, 'Claim this account', { 'New name': 'Cleo', 'New password': password });
  await eventually('the link to go down', () => link.down);
  await page.evaluate('sessionStorage.clear()'); // as in a new tab
  await page.reload();
  await restore();
  await press(page, 'Continue as a guest');
  await shows(page, '.tickworld-login', /If you have claimed it, log in below.*Start as a new guest/);
  await shoot(page, 'unknown-guest');
  await press(page, 'Start as a new guest');
  await online(page);
  assert.match(await nameOf(page), /^Guest/);
});

test('a player who was kicked, banned or deleted while the link was down is told why', async (t) => {
  for (const [name, method, route, body, told] of [
    ['Dan', 'POST', '/kick', { reason: 'Too <i>loud</i>' }, /You were removed from the world.*Too <i>loud<\/i>.*Log in again/],
    ['Eve', 'POST', '/ban', { reason: 'Cheating', for: '2h' }, /You are banned.*Cheating. The ban ends on/],
    ['Fay', 'DELETE', '', undefined, /This account is gone/],
  ]) {
    const { page, link, restore } = await openOnPoorLink(t);
    await signUp(page, name, password);
    await online(page);
    await link.cut();
    await operate(method, name + route, body);
    if (name === 'Eve') await page.reload();
    await restore();
    await shows(page, '.tickworld-ending', told);
    await shoot(page, `away-${name}`);
    await page.close();
  }
});

test('a save that the store was too slow to load is asked for again, with no click', async (t) => {
  const page = await openPage(t, 'about:blank');
  let slow = true;
  const refusal = JSON.stringify({ type: 'error', code: 'save_unavailable', retryAfter: 1000 });
  await page.routeWebSocket(/./, (socket) => (slow ? socket.onMessage(() => socket.send(refusal)) : socket.connectToServer()));
  await page.goto(PAGE);
  await press(page, 'Start as a guest');
  await shows(page, '.tickworld-login .problem', /cannot be loaded at the moment.*Trying again in/);
  slow = false;
  await online(page);
});

test('a logout from a frozen server says that it waits, and ends by itself', async (t) => {
  const page = await openPage(t, PAGE, { viewport: { width: 360, height: 640 } });
  await signUp(page, 'Gus', password);
  await online(page);
  await ask('freeze');
  await press(page, 'Log out');
  await shows(page, '.tickworld-ending', /Logging out.*Leave without waiting/);
  await shoot(page, 'logging-out');
  await shows(page, '.tickworld-ending', /Waiting for the server.*did not confirm a save/);
  await shoot(page, 'logged-out-frozen');
  await ask('thaw');
  await shows(page, '.tickworld-login', 'did not confirm a save');
});
