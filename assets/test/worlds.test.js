import assert from 'node:assert/strict';
import test from 'node:test';
import { eventually, openPage, shows, signUp } from '../../internal/test/testkit/browser.js';
import { submit } from './page-kit.js';

const { EAST, WEST } = process.env;

test('a player follows the link to another world, and brings her coins', async (t) => {
  const [alice, bob] = [await openPage(t, EAST), await openPage(t, EAST)];
  await signUp(alice, 'Alice');
  await signUp(bob, 'Bob');
  await alice.getByRole('button', { name: 'Bob' }).click();
  await alice.getByRole('button', { name: 'Give', exact: true }).click();
  await shows(alice, '#coins', /^95$/);

  const listed = async () => (await (await fetch(`${EAST}/worlds`)).json()).worlds.map((world) => world.players).join();
  await eventually('the list to count them', async () => (await listed()) === '2,0');
  const moved = await openPage(t, EAST);
  await shows(moved, '.tickworld-login nav [aria-current]', 'east2 players');
  await moved.getByRole('link', { name: 'west' }).click();
  await shows(moved, '.tickworld-login nav [aria-current]', 'west0 players');
  assert.equal(moved.url(), `${WEST}/`);

  await submit(moved, { Name: 'Alice' });
  await shows(moved, '#coins', /^95$/);
  await shows(alice, '.tickworld-ending', 'playing somewhere else');
  await shows(bob, '#nearby', 'Nobody else');

  await alice.getByRole('button', { name: 'Play here' }).click();
  await shows(bob, '#nearby li', 'Alice');
  await shows(moved, '.tickworld-ending', 'playing somewhere else');
});
