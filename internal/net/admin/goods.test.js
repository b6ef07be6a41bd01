// The dashboard of a world in which Alice has forged a sword and given it to Bob, and of one with a month of totals.
import assert from 'node:assert/strict';
import { readFile } from 'node:fs/promises';
import { test } from 'node:test';
import { ask, faultsOf, openPage, shows } from '../../test/testkit/browser.js';

const { SMITHY, SWORD, MONTH, TOKEN, SHOTS } = process.env;
const screens = { desktop: { viewport: { width: 1280, height: 900 } }, phone: { viewport: { width: 375, height: 667 } } };

const button = (page, name) => page.getByRole('button', { name }).first();
const shoot = (page, name, selector) => SHOTS && page.locator(selector).screenshot({ path: `${SHOTS}/${name}.png` });

async function download(page, name) {
  const [file] = await Promise.all([page.waitForEvent('download'), button(page, name).click()]);
  return readFile(await file.path(), 'utf8');
}

for (const [name, screen] of Object.entries(screens)) {
  test(`on a ${name}, a player's movements lead to an item's story`, async (t) => {
    const page = await openPage(t, SMITHY, screen);
    await button(page, 'Account of Bob').click();
    await shows(page, '#account-goods-rows tr', new RegExp(`sword #${SWORD}\\s*Alice\\s*Bob\\s*command/give`));
    assert.match(await download(page, 'Movements as CSV'), /,Alice,Bob,/);
    await button(page, 'Story of sword').click();
    await shows(page, '#item-status', 'is held by Bob.');
    await shows(page, '#item-rows tr', /created: <img src=x>\s*Alice\s*command\/forge/);
    await shows(page, '#goods-rows tr', /<img src=x>\s*−30/);
    await shows(page, '#goods-status', '170 more');
    await shoot(page, `story-${name}`, 'main');
    await page.locator('#goods-kind').selectOption('sword');
    await shows(page, '#goods-rows tr', /<img src=x>\s*\+1/);
    assert.equal(await page.locator('main img').count(), 0);
    assert.deepEqual(await faultsOf(page), []);
  });

  test(`on a ${name}, the chart has sources above sinks`, async (t) => {
    const page = await openPage(t, MONTH, screen);
    await page.getByLabel('Admin token').fill(TOKEN);
    await page.keyboard.press('Enter');
    await page.getByText('Goods of all worlds').click();
    await shows(page, '#goods-rows tr', /repairs\s*−900,000/);
    const downTheLastBar = await page.locator('#goods-chart').evaluate((canvas) => {
      const { data } = canvas.getContext('2d').getImageData(canvas.width - Math.round((canvas.width - 52) / 50), 0, 1, canvas.height);
      return [...new Set(Array.from({ length: canvas.height }, (_, y) => `rgb(${data.slice(4 * y, 4 * y + 3).join(', ')})`))];
    });
    const [quest, repairs, loot] = await page.locator('#goods-rows i').evaluateAll((all) => all.map((swatch) => swatch.style.background));
    assert.deepEqual(downTheLastBar.filter((fill) => [quest, repairs, loot].includes(fill)), [loot, quest, repairs]);
    await shoot(page, `chart-${name}`, '#goods');
    assert.match(await download(page, 'Totals as CSV'), /,repairs,0,30000\n/);
    assert.deepEqual(await faultsOf(page), []);
  });
}

test('a save and its earlier versions are shown as a tree, and spaces have names', async (t) => {
  await ask('descend');
  for (const [name, screen] of Object.entries(screens)) {
    const page = await openPage(t, SMITHY, screen);
    const lookUp = (text) => page.getByLabel('Search players').fill(text).then(() => page.keyboard.press('Enter'));
    await shows(page, '#players tr', /Bob.*4, 2, -0.5 in crypt \d+/s);
    await shows(page, '#space', /crypt \d+ \(1\)/);
    await lookUp('Carol');
    await shows(page, '#save-facts', /Where\s*4, 2, -0.5 m in crypt \d+\s*Last in the main space.*Owns\s*100 gold/);

    await lookUp('Hoarder');
    await shows(page, '#save-tree', 'gold: 9007199254740993');
    await shows(page, '#save-facts', '9,007,199,254,740,993 gold');
    await page.locator('#save-tree summary', { hasText: '<img src=x> [150]' }).click();
    await button(page, 'Show more of these 150').click();
    await shows(page, '#save-tree', '149: "last"');
    assert.equal(await page.locator('main img').count(), 0);

    await lookUp('Alice');
    await shows(page, '#save-facts', /Owns\s*70 gold$/);
    await page.getByRole('button', { name: 'View version' }).last().click();
    await shows(page, '#save-facts', `70 gold; sword #${SWORD}`);
    await shows(page, '#save-tree', new RegExp(`bag.*gold: 70.*swords: \\[${SWORD}\\]`));
    await shoot(page, `save-${name}`, '#account');
    assert.deepEqual(await faultsOf(page), []);
    await button(page, 'Back to the stored save').click();
    await shows(page, '#save-facts', /Owns\s*70 gold$/);
  }
});

test('a restore says what it would do to goods, and cannot make an item twice', async (t) => {
  const page = await openPage(t, SMITHY, screens.desktop);
  const restoreOldest = () => page.getByRole('button', { name: 'Restore version' }).last().click();
  await button(page, 'Account of Alice').click();
  await restoreOldest();
  await shows(page, '#confirm-warning.bad', `the "sword" with the serial ${SWORD} would exist twice, as Bob holds it now`);
  await button(page, 'Cancel').click({ trial: true }); // which waits until the dialog is armed
  assert.equal(await page.locator('#proceed').isEnabled(), false);
  await button(page, 'Cancel').click();

  await ask('loseSword');
  await restoreOldest();
  await shows(page, '#confirm-warning', new RegExp(`This creates 30 gold; sword #${SWORD}\\.\\s*It destroys sword #\\d+\\.`));
  await shoot(page, 'preview', '#confirm');
  await page.locator('#proceed').click();
  await shows(page, '#account-goods-rows tr', /30 gold\s*created: operator\s*Alice/);
});
