import assert from 'node:assert/strict';
import test from 'node:test';
import { setImmediate } from 'node:timers/promises';
import v8 from 'node:v8';
import vm from 'node:vm';
import { ask, eventually } from '../../internal/test/testkit/node.js';
import { Client } from '../sdk/tickworld.js';
import { memoryStorage } from './kit.js';

const { DIRECT, PROXY, ADMIN } = process.env;
const password = 'correct horse';

function newClient(t, guestStorage = memoryStorage(), url = DIRECT) {
  const client = new Client({ url, guestStorage, retryDelay: 20 });
  client.on('state', ({ cause }) => (client.cause = cause));
  t.after(() => client.close());
  return client;
}

const operate = async (method, path, body) => assert.ok((await fetch(ADMIN + encodeURI(path), { method, body })).ok);
const closed = async (client) => (await eventually('the client to close', () => client.state === 'closed')) && client.cause;

test('a device comes back as the same guest, until that one is gone', async (t) => {
  const storage = memoryStorage();
  const first = await newClient(t, storage).guest();
  assert.equal(first.guest, true);
  assert.equal((await newClient(t, storage).guest()).id, first.id);
  const [secret] = storage.kept.values();
  await operate('DELETE', `/players/${first.name}`);
  const client = newClient(t, storage);
  assert.notEqual((await client.guest()).id, first.id);
  assert.deepEqual([...storage.kept.values()], [`${client.guestSecret} ${secret}`]);
  assert.equal((await newClient(t, storage).guest()).created, false);
  await client.guest();
  await client.deleteAccount();
  assert.equal((await closed(client)).code, 'logout');
  assert.deepEqual([...storage.kept.values()], [secret]);
});

test('a guest outlasts a server on the wrong data, whatever is done there', async (t) => {
  const storage = memoryStorage();
  const { name } = await newClient(t, storage).guest();
  await ask('wrong-data');
  const client = newClient(t, storage);
  await client.guest();
  await client.claim({ name: 'Mistake', password });
  assert.equal((await client.guest()).created, true);
  client.close();
  await ask('right-data');
  assert.equal((await newClient(t, storage).guest()).name, name);
});

test('a client keeps no password after a login, whether or not that succeeds', async (t) => {
  v8.setFlagsFromString('--expose-gc');
  const collect = vm.runInNewContext('gc');
  for (const [how, typed] of [['login', password], ['login', 'wrong horse'], ['auto', password]]) {
    const client = newClient(t);
    const kept = new WeakRef({ toJSON: () => typed }); // unlike a string, it can be seen to go
    await client[how]({ name: `Kept ${how}`, password: kept.deref() }).catch(() => {});
    assert.equal(client.state, typed === password ? 'online' : 'closed');
    await eventually('the password to be collected', async () => (await setImmediate(), collect(), !kept.deref()));
  }
});

test('a replaced client rejoins when asked, also after a reload and a restart, until any logout', async (t) => {
  const storage = memoryStorage();
  const reload = () => {
    const client = new Client({ url: DIRECT, storage });
    t.after(() => client.close());
    return client;
  };
  const [other, dora] = [newClient(t), { name: 'Dora', password }];
  await reload().login(dora);
  await other.login(dora);
  await assert.rejects(reload().resume(), { code: 'invalid_token' });
  other.close();
  await ask('restart');
  assert.equal((await reload().rejoin()).name, 'Dora');
  await other.rejoin();
  await other.logout();
  assert.equal(other.canRejoin, false);
  await assert.rejects(reload().rejoin(), { code: 'invalid_token' });
  assert.equal(reload().canRejoin, false);
});

test('a controller that was cut off does not come back after a logout everywhere', async (t) => {
  const [player, controller, edna] = [newClient(t), newClient(t, memoryStorage(), PROXY), { name: 'Edna', password }];
  await player.login(edna);
  await controller.attach(edna);
  await ask('black-hole');
  await player.logoutEverywhere({ password });
  await ask('cut');
  assert.equal((await closed(controller)).code, 'kicked');
});

test('a guest claims its account after a reload, and resumes with the new token', async (t) => {
  const storage = memoryStorage();
  const earlier = newClient(t, storage, PROXY);
  const { id } = await earlier.guest();
  const client = newClient(t, storage, PROXY);
  await client.resume(earlier.token);
  await assert.rejects(client.claim({ name: 'Alice', password: 'short' }), { code: 'invalid_password' });
  assert.equal(storage.kept.size, 1);
  await client.claim({ name: 'Alice', password });
  assert.deepEqual([client.session.name, client.session.guest, client.guestSecret], ['Alice', false, undefined]);
  await eventually('the name in the view', () => client.me.name === 'Alice');
  await ask('cut');
  await eventually('the resume', () => client.state === 'online' && client.session.resumed && client.token !== earlier.token);
  assert.equal((await newClient(t).login({ name: 'Alice', password })).id, id);
});

test('each change asks for the password, and a controller follows a rename', async (t) => {
  const [client, controller] = [newClient(t), newClient(t, memoryStorage(), PROXY)];
  await assert.rejects(client.rename('Robert', { password }), { code: 'offline' });
  await client.login({ name: 'Bob', password });
  await controller.attach({ name: 'Bob', password });
  await assert.rejects(client.rename('Robert'), { code: 'bad_credentials' });
  const labels = [];
  controller.on('spawn', (entity) => labels.push(entity.name));
  await client.rename('Robert', { password });
  await eventually('the new name in view', () => client.me.name === 'Robert' && labels.includes('Robert'));
  await eventually('the controller to hear', () => controller.session.name === 'Robert');
  const before = controller.session;
  await ask('cut');
  await eventually('another attach', () => controller.session !== before && controller.state === 'online');

  await client.changePassword(password, 'battery staple');
  assert.equal((await closed(controller)).code, 'kicked');
  await client.logoutEverywhere({ password: 'battery staple' });
  assert.equal((await closed(client)).code, 'logout');
  assert.equal(client.token, undefined);
});

test('roles and the end of a ban reach the client', async (t) => {
  const client = newClient(t);
  const { name } = await client.guest();
  const told = new Promise((resolve) => client.on('account', resolve));
  await operate('PUT', `/players/${name}/roles/moderator`);
  assert.deepEqual((await told).roles, ['moderator']);
  assert.deepEqual((await client.guest()).roles, ['moderator']);

  await operate('POST', `/players/${name}/ban`, '{"reason":"spam","for":"2h"}');
  const { code, message, banned, until } = await closed(client);
  assert.deepEqual([code, message, banned, Math.round((until - Date.now()) / 3600_000)], ['kicked', 'spam', true, 2]);
  await assert.rejects(client.guest(), { code: 'banned', until });
});

test('a change whose request is lost says so', async (t) => {
  const client = newClient(t, memoryStorage(), PROXY);
  await client.guest();
  await ask('black-hole');
  const lost = assert.rejects(client.claim({ name: 'Carol', password }), { code: 'reply_lost', outcome: 'not_handled' });
  await ask('cut');
  await lost;
  assert.ok(client.guestSecret);
});
