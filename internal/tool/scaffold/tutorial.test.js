import test from 'node:test';
import { ask, openPage, signUp } from '../../test/testkit/browser.js';

test('the feature from the tutorial appears in a page that is open', async (t) => {
  const page = await openPage(t, process.env.PAGE);
  await signUp(page, 'Alice');
  await page.getByText('Walk with the arrow keys').waitFor();

  const reloadsAfter = async (action) => {
    await page.evaluate(() => (globalThis.stale = true));
    await ask(action);
    await page.waitForFunction(() => !globalThis.stale);
    await page.getByText('Walk with the arrow keys').waitFor();
  };
  await reloadsAfter('writeTheRule');
  await reloadsAfter('showIt');
  await page.keyboard.press('b');
  await page.getByText(/Boots cost 3 coins|New boots/).waitFor(); // she may have started on a heap of coins
});
