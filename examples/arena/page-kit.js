// What the arena's browser tests share.
import { openPage, shows, signUp } from '../../internal/test/testkit/browser.js';

/** Opens the page of a server that asks for no password, and logs in. */
export async function join(t, url, name, options) {
  const page = await openPage(t, url, { viewport: { width: 360, height: 640 }, ...options });
  await signUp(page, name);
  await shows(page, '#bag', 'potion');
  return page;
}
