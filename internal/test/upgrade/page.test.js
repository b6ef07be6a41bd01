import assert from 'node:assert/strict';
import { once } from 'node:events';
import { createServer } from 'node:http';
import test from 'node:test';
import { ask, eventually, faultsOf, openPage, shoot, shows, signUp } from '../testkit/browser.js';

const { PAGE, OTHER_PAGE, URL: WORLD, ADMIN } = process.env;
const online = (page) => shows(page, '.tickworld-status', 'Online');
const loads = (page) => page.evaluate('Number(sessionStorage.loads)');
const sell = (page) => page.evaluate("client.command('sell').then((reply) => reply.code ?? 'ok')");
const hasLoaded = (page, times) => page.waitForFunction(`sessionStorage.loads === '${times}' && window.client?.state === 'online'`, null, { polling: 20 });

async function play(t, url, name) {
  const page = await openPage(t, url);
  await signUp(page, name);
  await online(page);
  return page;
}

/** Runs an action, and waits until the page has asked its origin for the build and is online. */
async function asksOriginAfter(page, action) {
  await Promise.all([page.waitForResponse((response) => response.request().method() === 'HEAD'), action()]);
  await online(page);
}

test('a page reloads and resumes for a new build of its own origin, and for nothing else', async (t) => {
  const page = await play(t, PAGE, 'Alice');
  const stays = await play(t, `${PAGE}/?stay`, 'Stays');
  const elsewhere = await play(t, `${OTHER_PAGE}/?world=${WORLD}`, 'Elsewhere');
  const dropped = page.evaluate("new Promise((resolve) => { client.on('state', resolve); }).then(() => true)");
  await ask('first');
  await dropped;
  await online(page);
  assert.equal(await sell(page), 'ok');
  assert.equal(await loads(page), 1);

  await asksOriginAfter(elsewhere, () => ask('second'));
  await hasLoaded(page, 2);
  assert.deepEqual(await page.evaluate('[client.session.name, client.me.components.sales.count]'), ['Alice', 1]);
  assert.equal(await sell(page), 'ok');
  assert.equal(await page.evaluate("Object.keys(sessionStorage).filter((key) => key.includes('handover')).length"), 0);
  await online(stays);
  for (const other of [stays, elsewhere]) assert.deepEqual([await sell(other), await loads(other)], ['outdated', 1]);

  await ask('first');
  await hasLoaded(page, 3);
  assert.equal(await sell(page), 'ok');
});

test('a cache that keeps serving the old page causes one reload, and no loop', async (t) => {
  const old = await fetch(PAGE);
  const stale = await old.text();
  let asked = 0;
  const cache = createServer(async ({ method, url }, response) => {
    if (method === 'GET' && url.startsWith('/?')) return response.writeHead(200, Object.fromEntries(old.headers)).end(stale);
    const answer = await fetch(PAGE + url, { method }).catch(() => new Response(null, { status: 502 }));
    response.writeHead(answer.status, Object.fromEntries(answer.headers)).end(Buffer.from(await answer.arrayBuffer()));
    if (method === 'HEAD') asked++;
  });
  await once(cache.listen(0, '127.0.0.1'), 'listening');
  t.after(() => cache.close().closeAllConnections());
  const page = await play(t, `http://127.0.0.1:${cache.address().port}/?world=${WORLD}`, 'Bob');
  await ask('second');
  await eventually('two checks after the reload', () => asked >= 3);
  assert.equal(await loads(page), 2);
  await online(page);
  await ask('first');
});

test('the player learns after the reload of a command that was in flight', async (t) => {
  const page = await play(t, PAGE, 'Carol');
  await page.evaluate(`{
    const send = WebSocket.prototype.send;
    WebSocket.prototype.send = function (text) { if (!text.includes('"sell"')) send.call(this, text); };
    void client.command('sell');
  }`);
  await ask('second');
  await hasLoaded(page, 2);
  await shows(page, '.tickworld-notices', 'may or may not have worked');
  await shoot(page, 'in-flight');
  await ask('first');
});

test('an operator announces a restart on the dashboard, and pages count down to it', async (t) => {
  const [early, dashboard] = [await play(t, PAGE, 'Dan'), await openPage(t, ADMIN)];
  const press = (name) => dashboard.getByRole('button', { name, exact: true }).click();
  await press('Announce a restart');
  await dashboard.getByLabel('Reason, which the player sees').fill('<b>New</b> swords');
  await shoot(dashboard, 'dialog');
  await press('Announce');
  await shows(dashboard, '#restart', /Announced for .* from now. <b>New<\/b> swords/);
  await shoot(dashboard, 'dashboard');
  const late = await play(t, PAGE, 'Eve');
  await late.setViewportSize({ width: 360, height: 640 });
  for (const page of [early, late]) await shows(page, '.tickworld-restart', /^The server restarts in 4 min \d+ s. <b>New<\/b> swords$/);
  assert.deepEqual(await faultsOf(late), []);
  await shoot(late, 'countdown');

  await press('Call off the restart');
  await press('Call off');
  for (const page of [early, late]) await page.locator('.tickworld-restart').waitFor({ state: 'detached' });
});
