// Drives Chromium for test files that testkit.RunBrowser starts.
import assert from 'node:assert/strict';
import { after } from 'node:test';
import { chromium } from 'playwright-core';
import { patience } from './node.js';

export { ask, eventually } from './node.js';

// With no graphics card, drawing in software costs far less than emulating one.
const browser = await chromium.launch({ executablePath: process.env.TICKWORLD_CHROMIUM, args: ['--disable-gpu'] });
after(() => browser.close());

/**
 * Opens a page, with storage of its own, until the test ends. The test fails if a script
 * on the page throws, or if the page breaks its content security policy.
 * It gets five frames a second unless it asks for all: drawing them in software would leave the server no processor.
 * @param {import('node:test').TestContext} t
 * @param {string} url
 * @param {import('playwright-core').BrowserContextOptions & {everyFrame?: boolean, mayThrow?: RegExp}} [options]
 */
export async function openPage(t, url, { everyFrame, mayThrow, ...options } = {}) {
  const context = await browser.newContext({ viewport: { width: 900, height: 600 }, ...options });
  context.setDefaultTimeout(patience);
  if (!everyFrame) await context.addInitScript('requestAnimationFrame = (draw) => setTimeout(() => draw(performance.now()), 200)');
  /** @type {string[]} */
  const faults = [];
  context.on('weberror', (fault) => mayThrow?.test(String(fault.error())) || faults.push(String(fault.error().stack)));
  context.on('console', (line) => line.text().includes('Content Security Policy') && faults.push(line.text()));
  t.after(async () => {
    await context.close();
    assert.deepEqual(faults, []);
  });
  const page = await context.newPage();
  await page.goto(url);
  return page;
}

/**
 * Waits until something that matches the selector is visible and has this text.
 * @param {import('playwright-core').Page} page
 * @param {string} selector
 * @param {string | RegExp} text
 */
export const shows = (page, selector, text) => page.locator(selector).filter({ hasText: text, visible: true }).first().waitFor();

/**
 * Makes an account on the SDK's login form.
 * @param {import('playwright-core').Page} page
 * @param {string} name
 * @param {string} [password]
 */
export async function signUp(page, name, password) {
  await page.getByLabel('Name', { exact: true }).fill(name);
  if (password) await page.getByLabel('Password', { exact: true }).fill(password);
  await page.keyboard.press('Enter');
  await page.getByRole('button', { name: 'Create account' }).click();
}

/**
 * If the variable SCREENSHOTS names a folder, saves the page there, at the size of a desktop and of a phone both ways up.
 * @param {import('playwright-core').Page} page
 * @param {string} name
 */
export async function shoot(page, name) {
  const [folder, size] = [process.env.SCREENSHOTS, page.viewportSize()];
  if (!folder || !size) return;
  for (const [width, height] of [[1100, 700], [360, 640], [640, 360]]) {
    await page.setViewportSize({ width, height });
    await page.screenshot({ path: `${folder}/${name}-${width}.png` });
  }
  await page.setViewportSize(size);
}

/**
 * Lists what is wrong with the visible page: too wide, a control with no name or off the screen, or text of less than 4.5:1.
 * @param {import('playwright-core').Page} page
 */
export const faultsOf = (page) => page.evaluate(() => {
  const pen = /** @type {OffscreenCanvasRenderingContext2D} */ (new OffscreenCanvas(1, 1).getContext('2d', { willReadFrequently: true }));
  const luminance = (/** @type {string[]} */ ...layers) => {
    for (pen.fillStyle of layers) pen.fillRect(0, 0, 1, 1);
    const [r, g, b] = [...pen.getImageData(0, 0, 1, 1).data].map((v) => ((v / 255 + 0.055) / 1.055) ** 2.4);
    return 0.2126 * r + 0.7152 * g + 0.0722 * b + 0.05;
  };
  /** @type {(e: Element | null) => string[]} */
  const behind = (e) => (e ? [...behind(e.parentElement), globalThis.getComputedStyle(e).backgroundColor] : []);
  const { body, documentElement } = globalThis.document;
  const faults = documentElement.scrollWidth > documentElement.clientWidth ? ['the page is too wide'] : [];
  for (const e of body.querySelectorAll('*')) {
    if (!e.checkVisibility() || e.matches(':disabled')) continue;
    const what = `${e.tagName}#${e.id} ${e.textContent}`;
    const named = e.ariaLabel || /** @type {HTMLInputElement} */ (e).labels?.length || (e.matches('button') && e.textContent);
    if (e.matches('input, select, button, progress') && !named) faults.push(`no name: ${what}`);
    if (e.matches('button') && e.getBoundingClientRect().right > documentElement.clientWidth) faults.push(`out of reach: ${what}`);
    const [text, ground] = [luminance(...behind(e), globalThis.getComputedStyle(e).color), luminance(...behind(e))];
    const hasText = [...e.childNodes].some((node) => node.nodeType === node.TEXT_NODE && node.textContent?.trim());
    if (hasText && Math.max(text / ground, ground / text) < 4.5) faults.push(`faint: ${what}`);
  }
  return faults;
});
