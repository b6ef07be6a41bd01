// Calls the admin routes. Paths are relative, so the dashboard also works under a proxy's prefix.

/** @import { Account, Difference, Entry, Letter, Matches, MovementPage, Overview, RestorePreview, Saved, Totals, Version, Who, World } from './types.js' */

/** The server wants a token, or another one. */
export class Unauthorized extends Error {}

/** The server or its store is away, so the same request may work later. */
export class Outage extends Error {}

/** No answer came. */
export class Silence extends Outage {}

const tokenKey = 'tickworld-admin-token';
const patience = 30_000; // milliseconds; the server gives up sooner

/** @type {string | null} */
let token = null;
try {
  token = sessionStorage.getItem(tokenKey) ?? localStorage.getItem(tokenKey);
} catch {
  // Storage is blocked, so a token lasts only as long as the page.
}

/**
 * Keeps the token until this tab is closed, or with `lasting` for other tabs and later days too.
 * @param {string} text
 */
export function setToken(text, lasting = false) {
  token = text;
  try {
    sessionStorage.setItem(tokenKey, text);
    if (lasting) localStorage.setItem(tokenKey, text);
  } catch {
    // As above.
  }
}

/** Trades the code of a link that the server printed for the token. The link works once, so the token is kept. @param {string} code */
export async function redeemLink(code) {
  setToken((await call('sign-in', { method: 'POST' }, code)).token, true);
}

/** @returns {Promise<Overview>} */
export const getOverview = () => call('overview', { signal: AbortSignal.timeout(5000) });

/**
 * The address of a route about an account. The server goes by the id, so the account may have been renamed since.
 * @param {Who} who
 * @param {string} [rest]
 * @param {Record<string, string>} [query]
 */
export const pathOf = ({ name, id }, rest = '', query = {}) =>
  `players/${encodeURIComponent(name)}${rest}?${new URLSearchParams({ id: String(id), ...query })}`;

/** @type {() => Promise<{worlds: World[]}>} */
export const getWorlds = () => call('worlds');

/** @type {(search: string) => Promise<Matches>} */
export const findAccounts = (search) => call(`players?${new URLSearchParams({ search })}`);

/** @type {(who: Who) => Promise<Account>} */
export const getAccount = (who) => call(pathOf(who));

/** @type {(who: Who, version: number) => Promise<Saved>} */
export const getVersion = (who, version) => call(pathOf(who, `/history/${version}`));

/** @type {(ids: number[]) => Promise<Record<number, string>>} The component that makes each a space, if it is one in this world. */
export const getSpaceNames = (ids) => call(`overview/spaces?${ids.map((id) => `id=${id}`).join('&')}`);

/** @type {(who: Who) => Promise<{versions: Version[]}>} */
export const getVersions = (who) => call(pathOf(who, '/history'));

/** @type {(who: Who, from: string, to: string) => Promise<Difference>} With no `to`, it compares with the stored save. */
export const getDifference = (who, from, to) => call(pathOf(who, `/history/${from}/diff`, { to }));

/** @type {(player: number, before: number) => Promise<{entries: Entry[], next?: number}>} Player 0 is everyone. */
export const getTrail = (player, before) => call(`audit?player=${player}&before=${before}`);

/** @type {(of: Who | undefined, after: number) => Promise<{letters: Letter[], next?: number, waiting: number}>} */
export const getLetters = (of, after) => call(`letters?after=${after}${of ? `&player=${of.id}` : ''}`);

/** @type {(who: Who, version: number) => Promise<RestorePreview>} */
export const getRestorePreview = (who, version) => call(pathOf(who, `/history/${version}/goods`));

/** @type {(path: string, before: number) => Promise<MovementPage>} */
export const getMovements = (path, before) => call(`${path}&before=${before}`);

/** @type {(path: string) => Promise<Totals>} */
export const getTotals = (path) => call(path);

/**
 * Saves a route's answer as a CSV file. A plain link could not carry the token.
 * @param {string} path with a query
 * @param {string} name
 */
export async function download(path, name) {
  const broken = () => Promise.reject(new Error('the server did not send the whole file, so none was saved: try again'));
  const response = await fetch(`${path}&format=csv`, { headers: headersOf(token) }).catch(broken); // a long one takes its time
  if (!response.ok) throw new Error(parse(await response.text())?.error ?? `the answer was HTTP status ${response.status}`);
  const href = URL.createObjectURL(await response.blob().catch(broken));
  Object.assign(document.createElement('a'), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), patience);
}

/** @param {string | null} bearer */
const headersOf = (bearer) => new Headers(bearer === null ? {} : { Authorization: `Bearer ${bearer}` });

/**
 * @param {string} method
 * @param {string} path
 * @param {unknown} body
 * @param {{by: string, reason: string}} signature for the audit trail
 */
export const sendChange = (method, path, body, signature) =>
  call(`${path}${path.includes('?') ? '&' : '?'}${new URLSearchParams(signature)}`, { method, body: JSON.stringify(body) });

/**
 * @param {string} path
 * @param {RequestInit} [options]
 */
async function call(path, options = {}, bearer = token) {
  const headers = headersOf(bearer);
  const unknown = options.method ? ', so it may or may not have been done' : '';
  let response, text;
  try {
    response = await fetch(path, { signal: AbortSignal.timeout(patience), ...options, headers });
    text = await response.text();
  } catch {
    throw new Silence(`the server did not answer${unknown}`);
  }
  const answer = parse(text);
  if (response.ok && answer) return answer;
  if (!answer?.error) throw new Outage(`the answer was HTTP status ${response.status}, and not the world's own${unknown}`);
  if (response.status === 401) throw new Unauthorized(answer.error);
  throw response.status === 503 ? new Outage(answer.error) : new Error(answer.error);
}

/** Reads JSON. A whole number too large for JavaScript is kept as it was written, to be shown. @param {string} text */
function parse(text) {
  const { rawJSON } = /** @type {{rawJSON?: (source: string) => object}} */ (JSON);
  /** @type {(key: string, value: unknown, context?: {source: string}) => unknown} */
  const exactly = (_, value, context) =>
    (Number.isInteger(value) && !Number.isSafeInteger(value) && rawJSON && context ? rawJSON(context.source) : value);
  try {
    return JSON.parse(text, /[:,[]-?\d{16}/.test(text) ? exactly : undefined);
  } catch {
    return undefined;
  }
}
