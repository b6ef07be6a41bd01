// Decides what covers the world: the login form, the notice that play has ended, or nothing.
import { byId } from './dom.js';
import { explain } from './explain.js';
import { nameSuffices, onLogin, readyLogin, resetLogin } from './login.js';

/** @import { Client, Credentials, WorldError } from '/sdk/tickworld.js' */

/** @type {Record<string, [title: string, button: string]>} */
const endings = {
  replaced: ['You are playing somewhere else', 'Play here'],
  invalid_token: ['This session is over', 'Play here'],
  kicked: ['You were removed from the world', 'Join again'],
  save_and_disconnect: ['You were saved and disconnected', 'Join again'],
};

/** @param {Client} client */
export function startSession(client) {
  /** @type {Credentials | undefined} Kept in memory only, and used only on a click. */
  let credentials;
  let playing = false;

  /** @param {Promise<unknown>} entry */
  const orShowLogin = (entry) => entry.catch((error) => error.code === 'closed' || showLogin(error));

  onLogin((typed) => {
    credentials = typed;
    orShowLogin(client.login(typed));
  });

  byId('rejoin').onclick = () => {
    show('hud');
    const again = client.resume().catch((error) => {
      if (error.code !== 'invalid_token' || !credentials) throw error;
      return client.login(credentials);
    });
    orShowLogin(again);
  };

  byId('to-login').onclick = () => {
    client.logout();
    showLogin();
  };

  client.on('state', ({ state, cause, retryIn }) => {
    if (state === 'online' && client.session) {
      playing = true;
      if (nameSuffices) credentials = { name: client.session.name };
      resetLogin(client.session.name);
      document.title = `${client.session.name} · Tickworld`;
      show('hud');
    } else if (state === 'connecting' && cause) {
      readyLogin(cause, retryIn);
    } else if (state === 'closed' && playing && cause) {
      playing = false;
      if (cause.code === 'logout') showLogin();
      else showEnding(cause);
    }
  });

  /** @param {WorldError} [refusal] */
  function showLogin(refusal) {
    credentials = undefined;
    document.title = 'Tickworld';
    show('login');
    readyLogin(refusal?.code === 'logout' ? undefined : refusal);
  }

  if (client.token) {
    show('hud');
    orShowLogin(client.resume());
  } else {
    showLogin();
  }
}

/** @param {WorldError} cause */
function showEnding(cause) {
  const [title, button] = endings[cause.code] ?? ['The connection is lost', 'Try again'];
  byId('ended-title').textContent = title;
  byId('ended-text').textContent = explain(cause);
  byId('rejoin').textContent = button;
  // The button gets no focus: a key meant for the chat must not take the player from someone else.
  show('ended');
}

/** @param {'login' | 'hud' | 'ended'} screen */
function show(screen) {
  for (const id of ['login', 'hud', 'ended']) byId(id).hidden = id !== screen;
}
