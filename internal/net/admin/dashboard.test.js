import assert from 'node:assert/strict';
import { test } from 'node:test';
import { ask, eventually, openPage, shows } from '../../test/testkit/browser.js';

const { LIVE, TOKEN, LINK, CROWDED, SPACES, LETTERS } = process.env;
const extraHTTPHeaders = { Authorization: `Bearer ${TOKEN}` };

const names = (page) => page.locator('#players bdi').allTextContents();
const awaitNames = (page, ...want) => eventually(`the list to be ${want}`, async () => String(await names(page)) === String(want));
const button = (page, name) => page.getByRole('button', { name, exact: true });

/** How many columns of a canvas hold a pixel of this colour. */
const columnsOf = (page, id, [red, green, blue]) =>
  page.locator(id).evaluate((canvas, colour) => {
    const { data, width } = canvas.getContext('2d').getImageData(0, 0, canvas.width, canvas.height);
    const columns = new Set();
    for (let i = 0; i < data.length; i += 4) {
      if (data[i + 3] === 255 && colour.every((value, channel) => data[i + channel] === value)) columns.add((i / 4) % width);
    }
    return columns.size;
  }, [red, green, blue]);
const [green, red] = [[0x5c, 0xc8, 0xa0], [0xff, 0x85, 0x85]];

test('an operator signs in, watches and moderates a live world', async (t) => {
  const page = await openPage(t, LIVE);
  const urls = [];
  page.on('request', (request) => urls.push(decodeURIComponent(request.url())));
  const signIn = async (token) => {
    await page.getByLabel('Admin token').fill(token);
    await button(page, 'Sign in').click();
  };
  await signIn('a guess');
  await page.getByText('not the right one').waitFor();
  await signIn(TOKEN);
  await awaitNames(page, '<img src=x>', 'Bob');
  await page.reload();
  await awaitNames(page, '<img src=x>', 'Bob');

  assert.match(await page.locator('#players tr').last().innerText(), /Bob\s+active\s+.*\d+ s\s+127\.0\.0\.1/);
  assert.match(await page.locator('#checkpoint').innerText(), /\d s ago/);
  assert.equal(await page.title(), 'east · Tickworld dashboard');
  assert.equal(await page.getByText('Rules are failing').isVisible(), false);
  assert.equal(await page.locator('#legend li').count(), 9);
  assert.ok((await columnsOf(page, '#chart', red)) > 100, 'the chart has its budget line');
  assert.ok((await columnsOf(page, '#map', green)) > 0, 'the map has players');

  await page.addInitScript(() => Object.defineProperty(globalThis, 'sessionStorage', { get: () => { throw new Error('blocked'); } }));
  await page.reload();
  await signIn(TOKEN);

  await button(page, 'Kick <img src=x>').click();
  await page.getByRole('heading', { name: 'Kick <img src=x>?' }).waitFor();
  await page.getByLabel('Reason').fill('no markup');
  await button(page, 'Kick').click();
  await page.getByText('Kicked <img src=x>.').waitFor();
  await ask('expectKick');
  assert.equal(await page.locator('img').count(), 0);

  await button(page, 'Ban Bob').click();
  await button(page, 'Ban').click();
  await ask('expectBan');
  await awaitNames(page);
  await page.getByLabel('Search players').fill('bob');
  await button(page, 'Search all accounts').click();
  await button(page, 'Unban…').click();
  await button(page, 'Unban').click();
  await page.getByText('Unbanned Bob.').waitFor();

  await ask('stop');
  await page.getByText('No answer from the server').waitFor();
  await ask('start');
  await ask('joinBob');
  await awaitNames(page, 'Bob');
  assert.deepEqual(urls.filter((url) => url.includes(TOKEN) || url.endsWith('/x')), []);
});

test('the printed link signs one browser in, for good', async (t) => {
  const page = await openPage(t, LINK);
  await awaitNames(page, 'Carol');
  assert.equal(page.url(), LINK.split('#')[0]);
  await page.evaluate(() => sessionStorage.clear()); // as in a new tab
  await page.goto('about:blank');
  await page.goto(LINK);
  await awaitNames(page, 'Carol');

  const another = await openPage(t, LINK);
  await another.getByText('has been used').waitFor();
  assert.deepEqual(await names(another), []);
});

test('two thousand players, far from the origin, can be paged, sorted and searched', async (t) => {
  const page = await openPage(t, CROWDED, { extraHTTPHeaders });
  await page.getByRole('alert').getByText('system/auction: 3 times').waitFor();
  await page.getByText('1–50 of 2,000').waitFor();
  assert.equal(await page.locator('#health').innerText(), 'saves are failing');
  assert.ok((await columnsOf(page, '#map', green)) >= 50, 'players a metre apart are drawn apart');
  assert.equal(await page.getByLabel('Space').isVisible(), false);
  await button(page, 'Next').click();
  assert.deepEqual(await names(page), Array.from({ length: 50 }, (_, i) => `Bot ${51 + i}`));
  await button(page, 'Session').dblclick();
  assert.equal((await names(page))[0], 'Bot 2000');
  await page.getByLabel('Search players').fill('10.0.7.248');
  await awaitNames(page, 'Bot 1999');
  await page.locator('#map').click();
  assert.equal(await page.getByLabel('Search players').inputValue(), 'Bot 1999');

  await button(page, 'Kick Bot 1999').click();
  await button(page, 'Kick').click();
  await page.locator('#confirm-error', { hasText: 'there is no such account' }).waitFor();
});

test('the map shows one space at a time, and follows a search into another', async (t) => {
  const page = await openPage(t, SPACES, { extraHTTPHeaders, viewport: { width: 1200, height: 900 } });
  const space = page.getByLabel('Space');
  await page.getByText('centre 25, 4').waitFor();
  assert.deepEqual(await space.locator('option').allTextContents(), ['Main space (6)', 'space 4294967303 (4)', 'space 4294967305 (2)']); // as this world names none
  await space.selectOption('4294967303');
  await page.getByText('centre 75, 4').waitFor();
  await page.waitForResponse('**/overview');
  assert.equal(await space.inputValue(), '4294967303');
  await page.getByLabel('Search players').fill('Bot 12');
  await page.getByText('centre 110, 8').waitFor();
  await page.getByText('110, 8, -1.5 in space 4294967305').waitFor();
  await page.getByLabel('Search players').fill('');
  await page.getByText('centre 105, 4').waitFor();
});

test('an operator lists, re-addresses and deletes waiting letters', async (t) => {
  const page = await openPage(t, LETTERS, { extraHTTPHeaders, viewport: { width: 1200, height: 1000 } });
  const addressees = () => page.locator('#letter-rows td:first-child').allTextContents();
  await page.getByText('Waiting letters').click();
  await page.getByText(/2 shown, of 2 in all, as of \d/).waitFor();
  assert.doesNotMatch(await page.locator('#letter-rows').innerText(), / ago/); // the list stands still, so an age would soon be false
  assert.deepEqual(await addressees(), ['Alice', 'Alice']);

  await page.getByRole('button', { name: 'Re-address letter' }).first().click();
  await page.getByRole('heading', { name: 'Re-address letter 1, the parcel to Alice?' }).waitFor();
  await shows(page, '#confirm-effect', /posted on .* and holds .*"note":"<img src=x>"/);
  await page.getByLabel('New addressee').fill('Nobody');
  await button(page, 'Re-address').click();
  await page.locator('#confirm-error', { hasText: 'there is no such account' }).waitFor();
  await page.getByLabel('Kind of addressee').selectOption('A world');
  await page.getByLabel('New addressee').fill('mian');
  await button(page, 'Re-address').click();
  await shows(page, '#confirm-error', '"mian" has never run on this database, or is retired: choose among main');
  await page.getByLabel('Kind of addressee').selectOption('A player');
  await page.getByLabel('New addressee').fill('bob');
  await button(page, 'Re-address').click();
  await eventually('the letter to be Bob’s', async () => String(await addressees()) === 'Alice,Bob');

  await page.getByLabel('Whose letters').fill('lic');
  await button(page, 'Show').click();
  await page.getByText('1 shown for Alice, of 2 in all').waitFor();
  await page.getByRole('button', { name: 'Delete letter' }).click();
  await button(page, 'Delete').click();
  await page.getByText('0 shown for Alice, of 1 in all').waitFor();
  assert.equal(await page.locator('img').count(), 0);
});
