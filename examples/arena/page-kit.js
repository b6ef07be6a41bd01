// What the arena's browser tests share.
import assert from 'node:assert/strict';
import { submit } from '../../assets/test/page-kit.js';
import { openPage, shows, signUp } from '../../internal/test/testkit/browser.js';

async function open(t, url, options, enter) {
  const page = await openPage(t, url, { viewport: { width: 360, height: 640 }, ...options });
  await enter(page);
  await shows(page, '#bag', 'potion');
  return page;
}

/** Makes an account, and plays. */
export const join = (t, url, name, { password, ...options } = {}) => open(t, url, options, (page) => signUp(page, name, password));

/** Plays an account that the Go test has made. */
export const logIn = (t, url, name, options) => open(t, url, options, (page) => submit(page, { Name: name, Password: 'correct horse' }));

/** Posts a letter as an operator. */
export async function post(name, type, letter) {
  const request = { method: 'POST', headers: { Authorization: `Bearer ${process.env.TOKEN}` }, body: JSON.stringify(letter) };
  const answer = await fetch(`${process.env.ADMIN}/players/${name}/letters/${type}`, request);
  assert.equal(answer.status, 200, await answer.text());
}
