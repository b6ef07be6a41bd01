// The dashboard of the world "west", on a database that it shares with "east", where Alice and Bob play.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { ask, eventually, faultsOf, openPage, shows } from '../../test/testkit/browser.js';

const { EAST, WEST, GUEST, SHOTS } = process.env;
const desktop = { viewport: { width: 1280, height: 900 } };
const phone = { viewport: { width: 375, height: 667 }, hasTouch: true, isMobile: true };

const button = (page, name) => page.getByRole('button', { name, exact: true });
const stored = async (name) => (await fetch(`${WEST}/players/${name}`)).json();
const create = (name) => change('POST', '/players', { name, password: 'long enough' });
const shoot = (page, name, fullPage = false) => SHOTS && page.screenshot({ path: `${SHOTS}/${name}.png`, fullPage });

async function change(method, path, body) {
  const response = await fetch(WEST + path, { method, body: JSON.stringify(body) });
  assert.ok(response.ok, await response.text());
}

async function lookUp(page, name) {
  await page.getByLabel('Search players').fill(name);
  await page.keyboard.press('Enter');
}

/** Goes through a dialog, and waits for what the page then says. */
async function carryOut(page, opener, fields, outcome) {
  await button(page, opener).click();
  for (const [label, text] of Object.entries(fields)) await page.getByRole('dialog').getByLabel(label, { exact: true }).fill(text);
  await page.locator('#proceed').click();
  await shows(page, '#outcomes li', outcome);
}

/** Holds back the next request that matches. The promise gives its route. */
function holdBack(page, pattern) {
  const held = {};
  held.route = new Promise((resolve) => (held.ready = page.route(pattern, resolve, { times: 1 })));
  return held.ready.then(() => held);
}

test('a late answer never takes the place of the account that was asked for last', async (t) => {
  for (const name of ['Slow', 'Quick']) await create(name);
  const page = await openPage(t, WEST);
  const slow = await holdBack(page, '**/players/Slow?*');
  await lookUp(page, 'Slow');
  await shows(page, '#account-status', 'Loading');
  await lookUp(page, 'Quick');
  await button(page, 'Ban…').click();
  await Promise.all([page.waitForEvent('requestfinished', (request) => request.url().includes('Slow')), (await slow.route).continue()]);
  await button(page, 'Ban').click();
  await shows(page, '#outcomes li', 'Banned Quick with no end.');
  await shows(page, '#account-facts', 'With no end');
  assert.equal(await page.locator('#account-title').innerText(), 'Account of Quick');
  assert.deepEqual([(await stored('Slow')).banned, (await stored('Quick')).banned], [false, true]);

  await lookUp(page, 'Nobody');
  await shows(page, '#matches-status', 'No account has “Nobody”');
});

test('a name that has passed to another account is not acted on', async (t) => {
  await create('Heir');
  const page = await openPage(t, WEST);
  await lookUp(page, 'Heir');
  await button(page, 'Ban…').waitFor();
  await change('DELETE', '/players/Heir');
  await create('Heir');
  await carryOut(page, 'Ban…', {}, 'now belongs to another account');
  assert.equal((await stored('Heir')).banned, false);
});

test('a player is found by a part of its name, a former name or its id, and is acted on by id', async (t) => {
  for (const name of ['Marigold', '<i>Goldie</i>', 'Ingot']) await create(name);
  await change('POST', '/players/Ingot/rename', { name: 'Bar' });
  const page = await openPage(t, WEST, desktop);
  await lookUp(page, 'ingo');
  await shows(page, '#matches li', /Bar\s*id \d+, once Ingot/);
  await shows(page, '#account-title', 'Account of Bar');
  await lookUp(page, `#${(await stored('Marigold')).id}`); // the bare digits may be in the guest's random name too
  await shows(page, '#account-title', 'Account of Marigold');
  await lookUp(page, 'GOLD');
  await shows(page, '#matches-status', '2 accounts match');
  await button(page, 'Choose <i>Goldie</i>').click();
  await shows(page, '#save-status', 'has not entered a world');
  await shoot(page, 'search', true);

  await change('POST', `/players/${encodeURIComponent('<i>Goldie</i>')}/rename`, { name: 'Silver' });
  await change('POST', '/players/Marigold/rename', { name: '<i>Goldie</i>' });
  await carryOut(page, 'Ban…', {}, 'with no end');
  await shows(page, '#account-title', 'Account of Silver');
  assert.deepEqual([(await stored('Silver')).banned, (await stored(encodeURIComponent('<i>Goldie</i>'))).banned], [true, false]);
  assert.equal(await page.locator('#account i, #matches i').count(), 0);
});

test('changing a ban keeps what is left alone, and the trail has its end in local time', async (t) => {
  await create('Rowdy');
  await change('POST', '/players/Rowdy/ban', { for: '1h', reason: 'spam' });
  const { banUntil } = await stored('Rowdy');
  const page = await openPage(t, WEST, { ...phone, timezoneId: 'Asia/Kolkata', locale: 'en-GB' });
  await lookUp(page, 'Rowdy');
  await button(page, 'Change the ban…').click();
  assert.equal(await page.getByLabel('Reason').inputValue(), 'spam');
  await page.getByLabel('Reason').fill('spam and abuse');
  await shoot(page, 'change-ban');
  await button(page, 'Change').click();
  await shows(page, '#account-facts', 'spam and abuse');
  assert.equal((await stored('Rowdy')).banUntil, banUntil);
  await shows(page, '#account-trail-rows tr', new RegExp(`ban: until .*${new Date(banUntil).toLocaleTimeString('en-GB', { timeZone: 'Asia/Kolkata' })}`));
  await shows(page, '#zone', /Asia\/(Kolkata|Calcutta)/);

  await button(page, 'Change the ban…').click();
  await page.locator('[name=end]').selectOption({ label: 'No end' });
  await button(page, 'Change').click();
  await shows(page, '#account-facts', 'With no end');
  await button(page, 'Change the ban…').click();
  assert.equal(await page.locator('[name=end]').evaluate((list) => list.selectedOptions[0].text), 'No end');
});

test('a reload keeps the open account, the open sections and the operator’s name', async (t) => {
  const page = await openPage(t, WEST);
  await lookUp(page, 'Alice');
  await page.getByText('Audit trail of all worlds').click();
  await button(page, 'Rename…').click();
  await page.getByLabel('Your name').fill('Ann');
  await page.reload();
  await shows(page, '#trail-rows', 'create Alice');
  await button(page, 'Rename…').click();
  assert.deepEqual([await page.getByLabel('New name').inputValue(), await page.getByLabel('Your name').inputValue()], ['Alice', 'Ann']);
});

test('no error outlives an outage', async (t) => {
  const page = await openPage(t, WEST);
  await lookUp(page, 'Alice');
  await button(page, 'Grant a role…').click();
  await page.route('**', (route) => route.abort());
  await page.getByLabel('Role', { exact: true }).fill('mod');
  await button(page, 'Grant').click();
  await shows(page, '#account-status', 'Cannot show this: the server did not answer. Trying again…');
  await shows(page, '#health', 'No answer');
  await page.unroute('**');
  await shows(page, '#account-facts', 'In the world east');
  await shows(page, '#outcomes li', 'Grant Alice a role: It was not confirmed. The server is back');
  await shoot(page, 'recovered');
  assert.equal(await page.getByText('did not answer').count(), 0);
});

test('a failure is shown after its dialog has closed, and leaves the next dialog alone', async (t) => {
  const page = await openPage(t, EAST);
  const kick = await holdBack(page, '**/kick?*');
  await carryOut(page, 'Kick Bob', {}, 'Kick Bob: waiting for the server');
  await page.keyboard.press('Escape');
  await button(page, 'Ban Alice').click();
  await (await kick.route).abort();
  await shows(page, '#outcomes .bad', 'Kick Bob: the server did not answer, so it may or may not have been done');
  assert.equal(await page.locator('#confirm-error').innerText(), '');
  await page.getByRole('heading', { name: 'Ban Alice?' }).waitFor();
});

test('on a phone, a double tap does not confirm, and all is in reach', async (t) => {
  const page = await openPage(t, EAST, phone);
  const bans = [];
  page.on('request', (request) => request.url().includes('/ban') && bans.push(request.url()));
  await page.clock.install();
  await button(page, 'Ban Bob').waitFor();
  await page.clock.pauseAt(Date.now() + 60_000);
  await button(page, 'Ban Bob').tap();
  const { x, y } = await page.locator('#proceed').boundingBox();
  await page.clock.runFor(300);
  await page.touchscreen.tap(x + 10, y + 10);
  await page.clock.resume();
  await eventually('the button to be armed', () => page.locator('#proceed').isEnabled());
  assert.deepEqual([bans, await faultsOf(page)], [[], []]);
  await shoot(page, 'phone-ban');
  await button(page, 'Cancel').tap();

  await button(page, 'Account of Alice').tap();
  await page.getByRole('button', { name: 'Changes since' }).first().tap();
  await shows(page, '#change-rows', 'coins');
  await page.getByText('Waiting letters').tap();
  await shows(page, '#letters-shown', 'in all');
  assert.deepEqual(await faultsOf(page), []);
  await shoot(page, 'phone', true);
});

test('by keyboard alone, a player of another world is restored, after a warning', async (t) => {
  const page = await openPage(t, WEST, desktop);
  const tabTo = (name) => eventually(`the focus to reach ${name}`, async () => {
    await page.keyboard.press('Tab');
    return page.locator(':focus').and(page.getByRole('button', { name }).or(page.getByLabel(name))).count();
  });
  await tabTo('Search players');
  await page.keyboard.type('alice\n');
  await shows(page, '#account-facts', 'In the world east');
  await tabTo('Changes since');
  await page.keyboard.press('Enter');
  await shows(page, '#change-rows tr', /wallet\/data\/coins\s*100\s*70/);
  await tabTo('Restore version');
  await page.keyboard.press('Enter');
  await shows(page, '#confirm-warning', 'This creates 30 coins');
  await page.keyboard.type('<b>a bug</b>');
  await tabTo('Your name');
  await page.keyboard.type('Ann');
  await eventually('the button to be armed', () => page.locator('#proceed').isEnabled());
  assert.deepEqual(await faultsOf(page), []);
  await shoot(page, 'restore');
  await page.keyboard.press('Enter');
  await shows(page, '#outcomes .good', 'Restored Alice to version');
  await ask('expectRestore');
  await shows(page, '#account-trail-rows tr', /restore: version \d+.*operator Ann at 127.0.0.1, in west\s*<b>a bug<\/b>/);
  await shows(page, '#account-facts', /Session\s*None/);

  await eventually('the save that was replaced', async () => (await page.locator('#version-rows tr').count()) === 2);
  await page.locator('#compare-from').selectOption({ index: 1 });
  await shows(page, '#changes-status', '0 changes');
  await page.locator('#compare-to').selectOption({ index: 1 });
  await shows(page, '#change-rows tr', /coins\s*100\s*70/);
  await page.getByText('Waiting letters').click();
  await page.getByText('Audit trail of all worlds').click();
  await shows(page, '#trail-rows', 'create Bob');
  assert.deepEqual(await faultsOf(page), []);
  await shoot(page, 'desktop', true);
});

test('kicking a player who has just left does not claim a kick', async (t) => {
  const page = await openPage(t, EAST);
  await button(page, 'Kick Bob').click();
  await ask('bobLeaves');
  await button(page, 'Kick').click();
  await shows(page, '#confirm-error', 'Bob has already left, so nothing was done');
  assert.equal(await page.getByText('Kicked').count(), 0);
});

test('an operator makes, changes and deletes an account, and sees a guest for one', async (t) => {
  const page = await openPage(t, WEST, desktop);
  await carryOut(page, 'New account…', { 'New name': 'Carol', 'New password': 'long enough' }, 'Created the account Carol.');
  await eventually('the password to be cleared', async () => (await page.getByLabel('New password').inputValue()) === '');
  await lookUp(page, 'carol');
  await carryOut(page, 'Grant a role…', { Role: 'mod' }, 'Granted Carol the role mod.');
  await carryOut(page, 'Rename…', { 'New name': 'Caroline' }, 'Renamed Carol to Caroline.');
  await carryOut(page, 'Revoke mod', {}, 'Revoked the role mod from Caroline.');
  await carryOut(page, 'Set the password…', { 'New password': 'even longer' }, 'Set the password of Caroline.');
  await button(page, 'Ban…').click();
  await page.getByLabel('Length').selectOption('Three days');
  await button(page, 'Ban').click();
  await shows(page, '#account-facts', /Ban\s*Until .*Roles\s*None/);
  assert.equal(Math.round(((await stored('Caroline')).banUntil - Date.now()) / 3_600_000), 72);
  await shows(page, '#account-trail-rows', /ban: until.*password.*roles: -mod.*rename: was Carol.*roles: \+mod.*create/);
  await carryOut(page, 'Delete…', {}, 'Deleted the account Caroline.');
  assert.deepEqual([await page.locator('#account').isVisible(), await stored('Caroline')], [false, { error: 'there is no such account' }]);

  await lookUp(page, GUEST);
  await shows(page, '#account-facts', /Guest\s*Session\s*In the world east/);
  await button(page, 'Set the password…').click();
  await shows(page, '#confirm-warning', 'stops being a guest');
  await page.getByRole('dialog').getByLabel('New password').fill('long enough');
  await button(page, 'Set').click();
  await shows(page, '#account-facts', 'Named account');
});
