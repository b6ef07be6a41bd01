import assert from 'node:assert/strict';
import test from 'node:test';
import { ask, eventually, faultsOf, openPage, shoot, shows, signUp } from '../../internal/test/testkit/browser.js';
import { online, press } from './page-kit.js';

const { PAGE, ADMIN, OPEN_PAGE, PROXY_PAGE } = process.env;
const password = 'correct horse';
const pixelsPerMetre = 25;

const post = (path, body) => fetch(ADMIN + path, { method: 'POST', body: JSON.stringify(body) });
const placeOf = async (name) => (await (await fetch(`${ADMIN}/status/${encodeURIComponent(name)}`)).json()).player.position.map(BigInt);

async function logIn(page, name, typed = password) {
  await page.getByLabel('Name').fill(name);
  await page.getByLabel('Password').fill(typed);
  await press(page, 'Play');
}

async function join(t, name, options) {
  const page = await openPage(t, PAGE, options);
  await signUp(page, name, password);
  await online(page);
  return page;
}

// The reply to a command shows that the server has handled the moves before it.
async function say(page, text) {
  await page.keyboard.press('Enter');
  await page.keyboard.insertText(text);
  await page.keyboard.press('Enter');
  await shows(page, '#chat-log .said', text);
}

test('two tabs walk, chat and trade at 2^100, and outlast a restart and a reload', async (t) => {
  const name = '<img src=x>';
  const viewport = { width: 900, height: 600 };
  const [alice, bob] = [await join(t, 'Alice', { viewport }), await join(t, name, { viewport })];
  await shows(alice, '#nearby li', `${name}0 m`);

  await alice.keyboard.down('d');
  await shows(bob, '#nearby li', /Alice[1-9]/);
  await alice.keyboard.up('d');
  const markup = '<b>wasd</b> & <img src=x>';
  await say(alice, markup);
  await shows(bob, '#chat-log .said', `Alice${markup}`);
  await post('/commands/announce', { text: markup });
  await shows(bob, '.tickworld-notices', markup);
  assert.equal(await bob.locator('#hud :is(b, img)').count(), 0);

  // She is drawn where the server has her: the pixels there are not grass, and a click there picks her.
  const [place, [bobX]] = [await placeOf('Alice'), await placeOf(name)];
  const position = { x: viewport.width / 2 + (Number(place[0] - bobX) / 1000) * pixelsPerMetre, y: viewport.height / 2 + 8 };
  await bob.setViewportSize({ ...viewport, width: Math.max(viewport.width, 2 * Math.ceil(position.x - viewport.width / 2) + 100) });
  position.x += (bob.viewportSize().width - viewport.width) / 2;
  const pixel = () => bob.evaluate(({ x, y }) => document.getElementById('world').getContext('2d').getImageData(x, y, 1, 1).data.join(), position);
  await eventually('Alice to be drawn', async () => Math.max(...(await pixel()).split(',', 3)) > 225);
  await bob.mouse.click(position.x, position.y);
  await shows(bob, '#give', 'Give to Alice');
  await bob.getByLabel('Coins').fill('500');
  await bob.keyboard.press('Enter');
  await shows(bob, '#give-problem', /\w/);
  await bob.getByLabel('Coins').fill('30');
  await bob.keyboard.press('Enter');
  await shows(bob, '#coins', /^70$/);
  await shows(alice, '#chat-log', 'You received 30 coins.');

  await ask('stop');
  await Promise.all([alice, bob].map((page) => shows(page, '.tickworld-status', 'Reconnecting')));
  await ask('start');
  await Promise.all([alice, bob].map(online));
  await alice.reload();
  await online(alice);
  await shows(alice, '#coins', /^130$/);
  await shows(alice, '#nearby li', name);
  assert.deepEqual(await placeOf('Alice'), place);

  await press(alice, 'Log out');
  await shows(alice, '.tickworld-login', 'Play');
  await shows(bob, '#nearby', 'Nobody else');
  await alice.reload();
  await shows(alice, '.tickworld-login', 'Play');
});

test('refusals are explained, and a replaced tab waits for a click', async (t) => {
  const [first, second] = [await join(t, 'Carol'), await openPage(t, PAGE)];
  for (const [name, typed, why] of [['', password, 'Type a name'], ['Carol', 'short', 'at least 8'], ['Carol', 'wrong horse', 'do not match']]) {
    await logIn(second, name, typed);
    await shows(second, '.tickworld-login .problem', why);
  }
  await logIn(second, 'Carol');
  await shows(first, '.tickworld-ending', 'playing somewhere else');
  assert.equal(await first.locator('.tickworld-status').getAttribute('data-state'), 'closed');
  await online(second);
  await press(first, 'Play here');
  await online(first);
  await shows(second, '.tickworld-ending', 'playing somewhere else');

  // The click outlasts a reload, during play and after it, and a reload never takes the player by itself.
  await first.reload();
  await online(first);
  await press(second, 'Play here');
  await shows(first, '.tickworld-ending', 'playing somewhere else');
  for (let reloads = 0; reloads < 2; reloads++) {
    await first.reload();
    await shows(first, '.tickworld-ending', 'Play here');
  }
  await online(second);
  await press(first, 'Play here');
  await online(first);

  // A logout in one tab leaves the other nothing to get in with.
  await press(first, 'Log out');
  await shows(first, '.tickworld-login', 'Your player is saved.');
  await press(second, 'Play here');
  await shows(second, '.tickworld-ending', 'This session is over');
  assert.deepEqual(await second.locator('.tickworld-ending button').allInnerTexts(), ['Log in again', 'Log in as someone else']);
  await second.keyboard.press('Tab');
  await second.keyboard.press('Enter');
  await second.locator('[type=password]:focus').fill(password);
  await second.keyboard.press('Enter');
  await online(second);

  await post('/players/Carol/ban', { reason: 'Too <i>loud</i>' });
  await shows(second, '.tickworld-ending', /You are banned.*Too <i>loud<\/i>/);
});

test('a logout says whether it was saved, and leaves nothing of the player', async (t) => {
  const traces = (page) => page.evaluate(() => {
    const typed = [...document.querySelectorAll('input')].map((input) => input.value);
    return JSON.stringify([document.documentElement.textContent, typed, { ...sessionStorage }, { ...localStorage }, history.state]).match(/Gwen|secret|horse|tickworld \w+/g);
  });
  const page = await join(t, 'Gwen');
  assert.equal(await page.getByLabel('Password').inputValue(), '');
  await say(page, 'a secret');
  await page.getByLabel('Message').fill('half a secret');
  await press(page, 'Log out');
  await shows(page, '.tickworld-login', 'Your player is saved.');
  assert.equal(await traces(page), null);

  await logIn(page, 'Gwen');
  await online(page);
  await ask('stop');
  await shows(page, '.tickworld-status', 'Reconnecting');
  await page.setViewportSize({ width: 360, height: 640 });
  assert.ok(await page.locator('.bar').first().evaluate((bar) => bar.scrollWidth <= bar.clientWidth), 'the state fits a phone');
  await press(page, 'Log out');
  await shows(page, '.tickworld-ending.opaque', 'did not confirm a save');
  await ask('start');
  await press(page, 'Try again');
  await shows(page, '.tickworld-login', 'did not confirm a save');
  assert.equal(await traces(page), null);
});

test('a gift that was announced outlasts a crash, and the page says that the rest went back', async (t) => {
  const [page] = [await join(t, 'Hugo'), await join(t, 'Iris')];
  await page.getByRole('button', { name: 'Iris' }).click();
  await page.keyboard.press('Enter');
  await shows(page, '#chat-log', 'You gave 5 coins');
  await page.keyboard.down('d');
  await shows(page, '#nearby li', /Iris[1-9]/);
  await page.keyboard.up('d');
  await ask('crash');
  await shows(page, '.tickworld-notices', /the world went back.*Apart from walking, all your actions had been saved/);
  await shows(page, '#coins', /^95$/);
  for (const text of ['after the save', 'and again']) {
    await say(page, text);
    await Promise.all([ask('crash'), shows(page, '.tickworld-status', 'Reconnecting')]);
    await online(page);
    await shows(page, '.tickworld-notices', 'Your last actions may be undone');
  }
  assert.equal(await page.locator('.tickworld-notices .pinned').count(), 1);
  await shoot(page, 'went-back');
});

test('with storage blocked the page plays, and a key whose release it cannot see stops walking', async (t) => {
  const page = await openPage(t, 'about:blank');
  await page.addInitScript(() => {
    const get = () => { throw new DOMException('Access is denied', 'SecurityError'); };
    Object.defineProperties(globalThis, { sessionStorage: { get }, localStorage: { get } });
  });
  await page.goto(PAGE);
  await signUp(page, 'Jack', password);
  await online(page);
  const distractions = {
    menu: () => page.mouse.click(300, 200, { button: 'right' }),
    window: () => page.evaluate(() => dispatchEvent(new Event('blur'))),
    field: () => page.getByLabel('Message').focus(),
  };
  for (const [name, distract] of Object.entries(distractions)) {
    const [x] = await placeOf('Jack');
    await page.keyboard.down('d');
    await eventually('Jack to walk', async () => (await placeOf('Jack'))[0] > x);
    await distract();
    await eventually(`the ${name} to stop him`, async () => String(await placeOf('Jack')) === String(await placeOf('Jack')));
    await page.keyboard.up('d');
  }
});

test('a silent link is shown, and the walk goes on when it recovers', async (t) => {
  const page = await openPage(t, PROXY_PAGE, { viewport: { width: 360, height: 640 } });
  await signUp(page, 'Kim', password);
  await online(page);
  const [x] = await placeOf('Kim');
  await page.keyboard.down('d');
  await eventually('Kim to walk', async () => (await placeOf('Kim'))[0] > x);
  await ask('stall');
  await shows(page, '.tickworld-status', 'No signal');
  assert.deepEqual(await faultsOf(page), []);
  const stop = await eventually('Kim to be stopped', async () => {
    const [before] = await placeOf('Kim');
    await post('/commands/announce', { text: 'a tick has passed' });
    return (await placeOf('Kim'))[0] === before && before;
  });
  await ask('unstall');
  await online(page);
  await eventually('Kim to walk on', async () => (await placeOf('Kim'))[0] > stop);
});

test('on a phone, a drag walks and a tap gives', async (t) => {
  const phone = await join(t, 'Dave', { viewport: { width: 390, height: 700 }, hasTouch: true, isMobile: true });
  await join(t, 'Erin', { viewport: { width: 400, height: 600 } });
  await shows(phone, '#nearby li', 'Erin');
  await phone.touchscreen.tap(195, 350);
  await shows(phone, '#give', 'Give to Erin');
  await phone.getByRole('button', { name: 'Give', exact: true }).tap();
  await shows(phone, '#coins', /^95$/);
  await shows(phone, '#chat-log', 'You gave 5 coins');

  const [x, y] = await placeOf('Dave');
  const screen = await phone.context().newCDPSession(phone);
  const touch = (type, ...touchPoints) => screen.send('Input.dispatchTouchEvent', { type, touchPoints });
  await touch('touchStart', { x: 100, y: 400 });
  await touch('touchMove', { x: 100, y: 300 });
  await eventually('Dave to walk up', async () => (await placeOf('Dave'))[1] < y - 1000n);
  await touch('touchEnd');
  await say(phone, 'stopped');
  const stop = await placeOf('Dave');
  await phone.getByRole('button', { name: 'Erin' }).tap();
  await phone.getByRole('button', { name: 'Give', exact: true }).tap();
  await shows(phone, '#coins', /^90$/);
  assert.deepEqual([await placeOf('Dave'), stop[0]], [stop, x]);
});

test('the form offers the other worlds, and asks for what each one needs', async (t) => {
  const page = await openPage(t, PAGE);
  await shows(page, '.tickworld-login .hint', 'New here?');
  assert.equal(await page.locator('.tickworld-login nav').isVisible(), false);
  const worlds = [
    { name: 'east', address: PAGE, players: 3, current: true },
    { name: '<b>west</b>', address: OPEN_PAGE, players: 1 },
    { name: 'not a page', address: 'javascript:void 0', players: 0 },
  ];
  await page.route(`${PAGE}/worlds`, (route) => route.fulfill({ json: { worlds } }));
  await page.route(`${PAGE}/info`, (route) => route.fulfill({ json: { auth: 'jwt', signup: true } }));
  await page.reload();
  await shows(page, '.tickworld-login nav [aria-current]', 'east3 players');
  assert.deepEqual(await page.locator('.tickworld-login label:visible').allInnerTexts(), ['Sign-in token']);
  assert.deepEqual(await page.getByRole('link').allTextContents(), ['<b>west</b>1 player']);

  await page.getByRole('link').click();
  await page.getByLabel('Name').waitFor();
  assert.deepEqual([page.url(), await page.locator('.tickworld-login label:visible').allInnerTexts()], [`${OPEN_PAGE}/`, ['Name']]);
  await signUp(page, 'Frank');
  await online(page);
});
