// What the tests of the stock page share.
import { shows } from '../../internal/test/testkit/browser.js';

export const online = (page) => shows(page, '.tickworld-status', 'Online');
export const press = (page, name) => page.getByRole('button', { name, exact: true }).click();

/** Fills in fields by their labels, and submits their form. */
export async function submit(page, fields) {
  for (const [label, text] of Object.entries(fields)) await page.getByLabel(label, { exact: true }).fill(text);
  await page.keyboard.press('Enter');
}

export const nameOf = async (page) => (await page.title()).split(' · ')[0];

/** Asks for a change in the Account dialog. */
export async function change(page, title, fields) {
  await press(page, 'Account');
  await press(page, title);
  await submit(page, fields);
}
