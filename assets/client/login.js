// The login form, which asks for whatever this server needs, and the choice of worlds on it.
import { byId, counted, element, onSubmit } from './dom.js';
import { explain } from './explain.js';

/** @import { Credentials } from '/sdk/tickworld.js' */

/** @type {(id: string) => HTMLInputElement} */
const input = byId;

const wrongCredentials = {
  password: 'That name and password do not match.',
  open: 'That name needs a password, or has no account here.',
  jwt: 'That token was not accepted. It may have expired.',
};

/** @type {{auth: 'password' | 'open' | 'jwt', signup: boolean}} */
const info = await getJSON('/info', { auth: 'password', signup: true });

byId('name-field').hidden = info.auth === 'jwt';
byId('password-field').hidden = info.auth !== 'password';
byId('jwt-field').hidden = info.auth !== 'jwt';
if (!info.signup) byId('login-hint').textContent = 'This world admits existing accounts only.';
else if (info.auth === 'password') byId('login-hint').textContent = 'New here? Your first login makes your account.';

/** Whether a name is all that it takes to log in. */
export const nameSuffices = info.auth === 'open';

/** @param {(credentials: Credentials) => void} logIn */
export function onLogin(logIn) {
  onSubmit('login-form', () => {
    const name = input('name').value;
    const fields = { open: { name }, password: { name, password: input('password').value }, jwt: { jwt: input('jwt').value.trim() } };
    input('play').disabled = true;
    byId('refusal').textContent = '';
    logIn(fields[info.auth]);
  });
}

/**
 * Gets the form ready for another try.
 * @param {{code?: string, message?: string}} [refusal]
 * @param {number} [retryIn] Milliseconds until the client tries again by itself.
 */
export function readyLogin(refusal, retryIn) {
  const why = !refusal ? '' : refusal.code === 'bad_credentials' ? wrongCredentials[info.auth] : explain(refusal);
  byId('refusal').textContent = retryIn ? `${why} Trying again in ${Math.ceil(retryIn / 1000)} s.` : why;
  input('play').disabled = false;
  if (retryIn) return;
  const aboutName = info.auth === 'open' || !input('name').value || refusal?.code?.endsWith('_name');
  input(info.auth === 'jwt' ? 'jwt' : aboutName ? 'name' : 'password').focus();
  listWorlds();
}

/**
 * Leaves only the player's name on the form.
 * @param {string} name
 */
export function resetLogin(name) {
  input('name').value = name;
  input('password').value = input('jwt').value = '';
}

async function listWorlds() {
  /** @type {{worlds: {name: string, address: string, players: number, current: boolean}[]}} */
  const { worlds } = await getJSON('/worlds', { worlds: [] });
  const choices = worlds.filter((world) => world.current || /^https?:\/\//.test(world.address));
  byId('worlds').hidden = choices.length < 2;
  byId('worlds').replaceChildren(
    ...choices.map(({ name, address, players, current }) => {
      const label = [element('b', {}, name), element('small', {}, counted(players, 'player'))];
      return current ? element('span', { ariaCurrent: 'true' }, ...label) : element('a', { href: address }, ...label);
    }),
  );
}

/**
 * @template T
 * @param {string} path
 * @param {T} otherwise Neither answer is worth keeping a player out for.
 * @returns {Promise<T>}
 */
function getJSON(path, otherwise) {
  return fetch(path)
    .then((response) => (response.ok ? response.json() : otherwise))
    .catch(() => otherwise);
}
