import { Ending, endingOf, waitOf } from './ending.js';
import { explain } from './explain.js';
import { Login } from './login.js';
import { infoOf } from './server.js';

/** @import { Client } from '../client.js' */
/** @import { WorldError } from '../error.js' */
/** @import { StateChange } from '../types.js' */
/** @import { Note, Options } from './login.js' */

/** @typedef {'login' | 'world' | 'waiting' | 'ending' | 'cover'} Screen The cover hides the world, and shows nothing. */

const saved = 'You are logged out. Your player is saved.';
const unconfirmed = 'You are logged out. The server did not confirm a save, so your last moments may be lost.';
const slowAnswer = 1500; // milliseconds after which a wait is explained

/** @param {Note | undefined} note What the login form is to open with if this page is reloaded. */
const keepForReload = (note) => history.replaceState({ ...history.state, tickworld: note }, '');

/**
 * Decides what is in front: the login form, the world, or the notice that play has ended or has to wait.
 * A page serves one player. The way back to the form is a reload, so that no game leaves anything for the next user.
 */
export class Entry {
  getJWT;

  #client;
  #title;
  #hud;
  #say;
  #login;
  #ending = new Ending();
  /** @type {string | undefined} The player's name, once this page has been online. */
  #name;
  /** How many of this page's logins are under way. Each reports its own failure. */
  #attempts = 0;
  /** The player has asked to leave, and will be told how that went. */
  #leaving = false;
  /** @type {Screen} */
  #screen = 'cover';

  /**
   * @param {Client} client
   * @param {Options} options
   * @param {HTMLElement[]} hud What shows only during play.
   * @param {(text: string) => void} say Shows a notice.
   * @param {string} [token] To resume with, if the client has kept none.
   */
  constructor(client, options, hud, say, token) {
    this.#client = client;
    this.#title = options.title;
    this.getJWT = options.getJWT;
    this.#hud = hud;
    this.#say = say;
    this.#login = new Login(client, options, (attempt) => this.#enter(attempt));
    document.body.append(this.#login.element, this.#ending.element);

    client.on('state', (change) => {
      if (change.state === 'online') this.#play();
      else if (change.state !== 'closed') this.#wait(change);
      else if (change.cause && this.#attempts === 0) this.#fail(change.cause);
    });
    client.on('account', () => this.#takeName());
    this.#start(client.token ?? token);
  }

  get playing() {
    return this.#screen === 'world';
  }

  get info() {
    return this.#login.info;
  }

  /** Logs out. It rejects, and play goes on, if that is refused. */
  async logOut() {
    const timer = setTimeout(() => {
      this.#show('waiting');
      this.#ending.open('Logging out', 'Waiting for the server to confirm that your player is saved.', { 'Leave without waiting': () => this.#client.close() }, false);
    }, slowAnswer);
    try {
      await this.leave(async () => ((await this.#client.logout().finally(() => clearTimeout(timer))) ? saved : unconfirmed));
    } catch (refusal) {
      this.#show('world');
      throw refusal;
    }
  }

  /** @param {string} text It is added to the notice that play has ended. */
  remark(text) {
    this.#ending.remark(text);
  }

  /**
   * Has the session ended, and then shows the form. It rejects, and play goes on, if that is refused.
   * @param {() => Promise<string>} end Resolves to what the player is to be told.
   */
  async leave(end) {
    this.#leaving = true;
    try {
      await this.#startAfresh({ news: await end() });
    } catch (refusal) {
      this.#leaving = false;
      throw refusal;
    }
  }

  /** @param {string} [token] */
  async #start(token) {
    const note = history.state?.tickworld ?? {};
    keepForReload(undefined);
    this.#show(token ? 'world' : 'cover');
    if (token) this.#enter(this.#client.resume(token));
    else if (this.#client.canRejoin) this.#end({ code: 'invalid_token' });
    else await this.#ask(note);
  }

  /** @param {Promise<unknown>} attempt */
  async #enter(attempt) {
    this.#attempts++;
    /** @type {WorldError | undefined} */
    const refusal = await attempt.then(() => undefined, (error) => error);
    this.#attempts--;
    if (refusal && refusal.code !== 'closed') await this.#fail(refusal); // or else a later attempt has taken its place
  }

  /** @param {WorldError} cause */
  #fail(cause) {
    keepForReload(undefined);
    if (this.#leaving && ['logout', 'closed'].includes(cause.code)) return this.#show('cover');
    if (cause.code === 'logout') return this.#startAfresh({ news: 'You are logged out.' });
    return this.#name || this.#client.canRejoin || cause.voidedBy ? this.#end(cause) : this.#ask({ refusal: cause });
  }

  /** @param {Note} note */
  async #ask(note) {
    await this.#login.prepare();
    if (this.#client.state !== 'closed') return; // the game has logged in by a way of its own
    this.#show('login');
    this.#login.open(note);
  }

  /** @param {StateChange} change */
  #wait(change) {
    const { state, cause, retryIn } = change;
    const wait = waitOf(change);
    if (wait) {
      const [title, text, leave] = wait;
      if (!this.#name && this.#screen !== 'waiting') keepForReload(this.#login.lastAttempt);
      this.#show('waiting');
      this.#ending.open(title, text, { [leave]: () => this.#startAfresh({}) }, false);
    } else if (cause && retryIn) {
      const text = `${explain(cause)} Trying again in ${Math.ceil(retryIn / 1000)} s.`;
      if (this.#screen === 'login') this.#login.wait(text);
      else if (this.#screen === 'waiting') this.#ending.remark(text);
      else if (state === 'connecting' && cause.retryAfter) this.#say(text); // there is no world yet to look at
    }
  }

  #play() {
    keepForReload(undefined);
    if (!this.#name) this.#login.prepare();
    this.#takeName();
    this.#login.clear();
    this.#show('world');
  }

  #takeName() {
    this.#name = this.#client.session?.name;
    document.title = `${this.#name} · ${this.#title}`;
  }

  /** @param {Partial<WorldError>} cause */
  #end(cause) {
    const { session, token, canRejoin } = this.#client;
    const { title, resumable } = endingOf(cause);
    /** @type {Record<string, () => void>} */
    const choices = {};
    if (canRejoin || (token && resumable)) choices[resumable ? 'Try again' : 'Play here'] = () => this.#rejoin();
    else if (cause.voidedBy !== 'deletion') choices['Log in again'] = () => this.#startAfresh({ name: session?.guest ? undefined : this.#name });
    this.#show('ending');
    this.#ending.open(title, explain(cause), { ...choices, 'Log in as someone else': () => this.#startAfresh({}) });
  }

  #rejoin() {
    this.#show('world');
    this.#enter(this.#client.resume().catch((refusal) => (refusal.code === 'invalid_token' && !refusal.voidedBy ? this.#client.rejoin() : Promise.reject(refusal))));
  }

  /** @param {Note} note */
  async #startAfresh(note) {
    this.#leaving = true;
    keepForReload(undefined);
    this.#client.close();
    this.#client.logout(); // which now only drops the tokens
    this.#show('cover');
    document.title = this.#title;
    const slow = setTimeout(() => this.#ending.open('Waiting for the server', note.news ?? '', {}), slowAnswer);
    if (await infoOf(this.#client).finally(() => clearTimeout(slow))) {
      keepForReload(note);
      return location.reload();
    }
    // A reload would end at the browser's error page, and say nothing of the save.
    this.#ending.open('The server cannot be reached', note.news ?? '', { 'Try again': () => this.#startAfresh(note) });
  }

  /** @param {Screen} screen */
  #show(screen) {
    if (screen === 'waiting' && this.#screen === screen) return;
    this.#screen = screen;
    for (const part of this.#hud) part.hidden = !this.playing;
    this.#login.element.hidden = screen !== 'login';
    this.#ending.element.hidden = screen === 'login' || screen === 'world';
    this.#ending.element.classList.toggle('opaque', screen === 'cover');
    this.#ending.element.replaceChildren();
    if (!this.playing) for (const dialog of document.querySelectorAll('dialog')) dialog.close();
  }
}
