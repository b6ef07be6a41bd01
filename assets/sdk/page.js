// What every game's page needs and none should have to write. docs/guide/pages.md describes it.
import { AccountDialog } from './page/account.js';
import { element } from './page/dom.js';
import { Entry } from './page/entry.js';
import { Keys } from './page/keys.js';
import { Notices } from './page/notices.js';
import { showRestarts } from './page/restart.js';
import { statusOf } from './page/status.js';
import { allowSecondThumb, steerByDragging } from './page/touch.js';
import { reloadOnNewBuild, takeHandover } from './page/upgrade.js';

export { byId, counted, element, onSubmit } from './page/dom.js';
export { explain } from './page/explain.js';

/** @import { Client } from './client.js' */

/**
 * @typedef {object} PageOptions
 * @property {string} [title] The document's title by default.
 * @property {string} [intro] A line or two under the title.
 * @property {string} [icon] The address of a picture above it.
 * @property {HTMLElement} [hud] It is hidden except during play.
 * @property {HTMLElement} [surface] Dragging on it walks.
 * @property {() => Promise<string>} [getJWT] Under --auth jwt, gets a fresh token from the game's provider. Without it, the player pastes one.
 * @property {boolean} [chooseWorld] With false, the login form offers no other worlds. That suits a game which decides where players start.
 * @property {boolean} [reload] With false, the page does not reload itself for a new build.
 */

/** Logs a client in, looks after its account, tells the player how the connection is doing, and walks by keys and by dragging. */
export class Page {
  /** The state of the connection. It is in a corner, until the game puts it somewhere else. */
  status;
  /** The player's buttons, Account and Log out. They are in the same corner. */
  menu = element('span', { className: 'tickworld-menu' });

  #entry;
  #keys;
  #notices = new Notices();

  /**
   * @param {Client} client
   * @param {PageOptions} [options]
   */
  constructor(client, { title = document.title, intro, icon, hud, surface, getJWT, chooseWorld, reload = true } = {}) {
    this.status = statusOf(client);
    const corner = element('div', { className: 'tickworld tickworld-corner' }, this.status, this.menu);
    document.head.prepend(element('link', { rel: 'stylesheet', href: new URL('./page/page.css', import.meta.url).href }));

    const { token, notices } = takeHandover(client);
    const entry = new Entry(client, { title, intro, icon, getJWT, chooseWorld }, hud ? [corner, hud] : [corner], (text) => this.say(text), token);
    const account = new AccountDialog(client, entry, (text) => this.say(text));
    this.#entry = entry;
    document.body.append(corner, this.#notices.element, account.element);

    const logOut = () => {
      account.element.close();
      entry.logOut().catch((refusal) => this.#notices.refuse(refusal));
    };
    // A guest's secret stays on the device, so it first hears what that means.
    const warnGuest = () => account.open([element('button', { className: 'plain', onclick: logOut }, 'Log out as a guest')]);
    this.menu.append(
      element('button', { onclick: () => account.open() }, 'Account'),
      element('button', { onclick: () => (client.session?.guest ? warnGuest() : logOut()) }, 'Log out'),
    );

    this.#keys = new Keys(client, () => this.playing);
    if (surface) steerByDragging(surface, (x, y) => client.move(x, y), () => this.#keys.walk());
    allowSecondThumb();

    for (const text of notices) this.#notices.pin(text);
    if (reload) reloadOnNewBuild(client, this.#notices);
    showRestarts(client, this.#notices.element);
    client.on('refused', (refusal) => this.#notices.refuse(refusal));
    client.on('wentBack', ({ milliseconds, acted }) => {
      const failure = `The server failed, and the world went back ${Math.ceil(milliseconds / 1000)} s.`;
      if (acted) this.#notices.pin(`${failure} Your last actions may be undone, but not any that were confirmed as saved.`);
      else this.say(`${failure} Apart from walking, all your actions had been saved.`);
    });
  }

  /** Whether the world is in front, and not the login form or the notice that play has ended. */
  get playing() {
    return this.#entry.playing;
  }

  /**
   * Shows a line for a few seconds, and has screen readers say it.
   * @param {string} text
   */
  say(text) {
    this.#notices.say(text);
  }

  /**
   * Listens to a key during play, but not while it is meant for a field, a button or a dialog.
   * @param {string} code Its place on the keyboard, such as KeyB or Space.
   * @param {() => void} listener
   */
  onKey(code, listener) {
    this.#keys.on(code, listener);
  }

  /**
   * Reports whether a key that has a listener is down.
   * @param {string} code
   */
  isHeld(code) {
    return this.#keys.held.has(code);
  }
}
