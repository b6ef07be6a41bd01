import assert from 'node:assert/strict';
import test from 'node:test';
import { ask, openPage, shoot, shows } from '../../test/testkit/browser.js';

test('the page takes each change, or says why it cannot', async (t) => {
  const page = await openPage(t, process.env.PAGE, { mayThrow: /SyntaxError|Unexpected token/ });
  const notice = page.getByRole('alert');
  const stillSays = async (greeting, problem) => {
    await page.reload();
    await shows(page, 'output', `resumed: ${greeting}`);
    await shows(page, '[role=alert]', problem);
  };
  await shows(page, 'output', 'logged in: hello world');

  await ask('editThePage');
  await shows(page, 'h1', 'Second');
  await shows(page, 'output', 'resumed: hello world');

  await ask('breakThePage');
  await shows(page, '[role=alert]', /script failed.*page\.js:4:\d+: .*SyntaxError/s);
  await shoot(page, 'dev-syntax');
  await ask('loseAnImport');
  await shows(page, '[role=alert]', 'page.js, or a file that it imports, could not be loaded');
  await ask('fixThePage');
  await shows(page, 'output', 'resumed: hello world');
  assert.deepEqual([await notice.count(), await page.evaluate('document.compatMode')], [0, 'CSS1Compat']);

  await ask('breakTheRule');
  await shows(page, '[role=alert]', /does not compile.*main\.go:\d+.*<b>hi<\/b>/s);
  assert.equal(await notice.evaluate((element) => getComputedStyle(element).position), 'fixed');
  await shoot(page, 'dev-compile');
  await stillSays('hello world', 'does not compile');

  await ask('fixTheRule');
  await shows(page, 'output', 'resumed: hi world');
  assert.equal(await notice.count(), 0);

  await ask('spoilTheSaves');
  await shows(page, '[role=alert]', /could not load this world.*purse/s);
  await stillSays('hi world', 'could not load');
  await ask('undoThat');
  await notice.waitFor({ state: 'detached' });

  await ask('panicAtStart');
  await shows(page, '[role=alert]', /did not start.*no dragons/s);
  await shows(page, 'output', 'resumed: hi world');

  await ask('stop');
  await shows(page, '[role=alert]', 'The game is not running');
});
