// How a client follows its player between worlds, and waits to be let in. The test plays the servers.
import assert from 'node:assert/strict';
import test from 'node:test';
import { memoryStorage, online, scripted } from './kit.js';

const isle = { code: 'moved', message: 'gone', world: 'isle', address: 'http://127.0.0.1:2/isle/' };
const [home, away] = ['ws://127.0.0.1:1/ws?announce', 'ws://127.0.0.1:2/isle/ws?announce'];
const bye = { type: 'bye', reconnect: true, saved: true };

test('a transfer is followed at once, and settles what was pending', async (t) => {
  const storage = memoryStorage();
  const { client, sockets, hear, welcome, last } = online(t, { storage });
  const told = [];
  for (const type of ['world', 'wentBack']) client.on(type, (news) => told.push(news));
  const ferry = client.command('ferry', {}, { durable: true });
  hear({ type: 'update', tick: 101, replies: [{ seq: last('command').seq, ok: true }] });
  const late = client.command('wave');
  hear({ ...bye, ...isle });
  const [paid, { code, outcome }] = [await ferry, await late];
  assert.deepEqual([paid.ok, code, outcome, sockets.at(-1).url], [true, 'moved', 'not_handled', away]);
  welcome({ run: { world: 'isle', began: 2, from: 0 }, tickRate: 10 });
  assert.deepEqual([last('resume').token, client.session.tickRate, told], ['token', 10, ['isle']]);
  assert.ok([...storage.kept.keys()].every((key) => key.endsWith(client.url)));
});

test('a world that does not answer is asked after at home, for as long as it is down', (t) => {
  const { client, sockets, hear, drop, pass } = online(t, { retries: 3, retryDelay: 100 });
  hear({ ...bye, ...isle });
  drop();
  pass(200);
  for (let tries = 0; tries < 10; tries++) {
    assert.equal(sockets.at(-1).url, home);
    hear({ type: 'error', ...isle, code: 'world_down', retryAfter: 500 });
    pass(500);
  }
  drop();
  pass(300);
  assert.deepEqual([client.state, sockets.at(-1).url], ['reconnecting', away]);
});

test('if home does not answer after a transfer to it, the world that was left is asked', (t) => {
  const { sockets, hear, welcome, drop, pass } = online(t, { retryDelay: 100 });
  hear({ ...bye, ...isle });
  welcome();
  hear({ ...bye, code: 'moved', message: 'gone', world: 'main', address: 'http://127.0.0.1:1' });
  assert.equal(sockets.at(-1).url, home);
  drop();
  pass(200);
  assert.equal(sockets.at(-1).url, away);
});

test('worlds that point at each other are given up on', (t) => {
  const { client, sockets, states, hear, pass } = online(t, { retries: 3, retryDelay: 100 });
  hear({ ...bye, ...isle });
  for (let tries = 0; tries < 50 && client.state !== 'closed'; tries++) {
    hear({ type: 'error', ...isle });
    pass(600);
  }
  assert.deepEqual([client.state, states.at(-1).cause.code, sockets.length], ['closed', 'moved', 1 + 4 + 3]);
});

test('credentials follow to no address that is unsafe', (t) => {
  for (const address of ['http://isle.example', 'https://localhost:7780', 'https://127.0.0.1', 'javascript:void 0']) {
    const { sockets, states, hear } = scripted(t, { url: 'wss://main.example/ws' });
    hear({ type: 'error', ...isle, address });
    assert.deepEqual([sockets.length, states.at(-1).cause.code], [1, 'bad_address']);
  }
});

test('a guest that was made and not let in is not made again', async (t) => {
  t.mock.timers.enable({ apis: ['setTimeout', 'setInterval'] });
  const { client, sockets, states, hear, drop, last } = scripted(t, { guestStorage: memoryStorage() });
  client.guest().catch(() => {});
  hear({ type: 'queued', place: 2, waiting: 5, heartbeatTimeout: 15_000, secret: 'mine' });
  assert.deepEqual(states.at(-1), { state: 'connecting', queue: { place: 2, waiting: 5 } });
  drop();
  t.mock.timers.tick(1250);
  sockets.at(-1).onopen();
  assert.deepEqual([last('login'), client.guestSecret], [{ type: 'login', secret: 'mine', rejoin: true }, 'mine']);
});

test('a logout that a server never answers ends, though pongs keep the link alive', async (t) => {
  const { client, hear, pass } = online(t);
  const saved = client.logout();
  for (let second = 0; second < 8; second++) {
    assert.equal(client.state, 'online');
    hear({ type: 'pong', t: 0, tick: 100 });
    pass(1000);
  }
  assert.deepEqual([await saved, client.state, client.token], [false, 'closed', undefined]);
});
