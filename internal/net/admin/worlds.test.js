// The dashboard of "main", whose one seat Alice has and Bob waits for. Sailor is bound to "isle", which has stopped.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { eventually, faultsOf, openPage, shows } from '../../test/testkit/browser.js';

const { HOME_WORLD, SHOTS } = process.env;
const [desktop, phone] = [{ width: 1280, height: 900 }, { width: 375, height: 667 }];

const button = (page, name) => page.getByRole('button', { name, exact: true });
const get = async (path) => (await fetch(HOME_WORLD + path)).json();

/** Checks what is shown at a phone's size and at a desktop's. */
async function inspect(page, name, fullPage = false) {
  for (const size of [phone, desktop]) {
    await page.setViewportSize(size);
    if (SHOTS) await page.screenshot({ path: `${SHOTS}/${name}-${size.width}.png`, fullPage });
    assert.deepEqual(await faultsOf(page), []);
  }
}

test('each letter says why it waits', async (t) => {
  await eventually('the letters to be set aside and returned', async () => {
    const { letters } = await get('/letters');
    return letters.some((letter) => letter.returned) && letters.some((letter) => letter.setAside);
  });
  const page = await openPage(t, `${HOME_WORLD}/?letters=open&worlds=open`, { viewport: desktop });
  for (const row of [
    /Waits for you, as its player has no account\. Re-address or delete it\..*orphan/,
    /Waits until .*tomorrow/,
    /Waits for its player to log in\. It expires on .*perishable/,
    /Waits for its world, which is not running.*abroad/,
    /Waits for the game to accept it.*returned to its sender, as the game sent it back: <b>no room<\/b>.*unwanted/,
  ]) await shows(page, '#letter-rows tr', row);
  await shows(page, '#seats', '1 of 1 seats taken · 1 in the queue');
  await inspect(page, 'letters', true);
  await page.getByRole('button', { name: 'Re-address letter' }).first().click();
  await inspect(page, 'readdress');
  await page.keyboard.press('Escape');
  await button(page, 'Account of Alice').click();
  await button(page, 'Show its letters').click();
  await shows(page, '#letters-shown', '2 shown for Alice');
});

test('a player’s bound world is shown, and a retired world’s players are rebound', async (t) => {
  const page = await openPage(t, `${HOME_WORLD}/?account=1&worlds=open`, { viewport: desktop });
  await shows(page, '#save-facts', /Bound to\s*The world isle.*, which is down.*Where\s*7, 0, 0 m/);
  await shows(page, '#world-rows tr', /main\s*Up, with 1 of 1 online/);
  await button(page, 'Rebind the players of isle').click();
  await inspect(page, 'rebind');
  await button(page, 'Rebind').click();
  await shows(page, '#world-rows tr', /isle\s*Retired\. Its players go to main/);
  await button(page, 'Refresh').click();
  await shows(page, '#save-facts', 'retired in favour of main');
  assert.equal((await fetch(`${HOME_WORLD}/letters/1/to`, { method: 'PUT', body: '{"world":"isle"}' })).status, 404);
});

test('the world is closed for maintenance and opened, and a change keeps what is left alone', async (t) => {
  const page = await openPage(t, HOME_WORLD, { viewport: desktop });
  await button(page, 'Close for maintenance').click();
  await page.getByLabel('Reason').fill('<b>Back at six</b>');
  await page.getByLabel('Role that may').fill('staff');
  await page.getByLabel('Others who').selectOption('Play on');
  await inspect(page, 'close');
  await button(page, 'Begin').click();
  await shows(page, '#maintenance', 'Closed to all but the role staff, while those inside play on: <b>Back at six</b>');
  await shows(page, 'header', 'Closed for maintenance');
  await inspect(page, 'closed', true);

  await button(page, 'Change the maintenance').click();
  await page.getByLabel('Reason').fill('Back at seven');
  await button(page, 'Change').click();
  await shows(page, '#maintenance', 'seven');
  assert.deepEqual((await get('/status')).maintenance, { message: 'Back at seven', role: 'staff', drain: true });
  await button(page, 'Open the world').click();
  await button(page, 'Open').click();
  await shows(page, '#maintenance', 'The world is open.');
});
