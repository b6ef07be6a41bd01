import { counted, element, field, onSubmit } from './dom.js';
import { explain } from './explain.js';
import { infoOf, worldsOf } from './server.js';

/** @import { Client } from '../client.js' */
/** @import { Info } from './server.js' */

/** @typedef {Pick<import('../page.js').PageOptions, 'intro' | 'icon' | 'getJWT' | 'chooseWorld'> & {title: string}} Options */

/**
 * What the form opens with.
 * @typedef {object} Note
 * @property {string} [name]
 * @property {string} [news]
 * @property {'guest' | 'account'} [waitedAs] The page was reloaded while this kind of login was waiting to get in.
 * @property {{code?: string, message?: string, needsName?: boolean}} [refusal]
 */

const wrongCredentials = {
  password: 'That name and password do not match.',
  open: 'That name needs a password, or has no account here.',
  jwt: 'That token was not accepted. It may have expired.',
};

/** The login form, which asks for whatever this server needs, and the choice of worlds on it. */
export class Login {
  element = element('div', { className: 'tickworld tickworld-screen tickworld-login', hidden: true });
  /** @type {Info} The usual kind of server, until this one has answered. */
  info = { auth: 'password', signup: true };
  /** @type {Note | undefined} What a reloaded page needs to repeat the latest attempt. It holds no secret. */
  lastAttempt;

  #client;
  #getJWT;
  #form = element('form', { className: 'tickworld-card' });
  #guest = element('button', { type: 'button' });
  #or = element('p', { className: 'hint' }, 'or log in');
  #play = element('button', {}, 'Play');
  #name = field('Name', { autocomplete: 'username', autocapitalize: 'words' });
  #password = field('Password', { type: 'password', autocomplete: 'current-password' });
  #jwt = field('Sign-in token', { type: 'password', autocomplete: 'off' });
  #worlds = element('nav', { ariaLabel: 'Worlds', hidden: true });
  #news = element('p', { className: 'news', role: 'status' });
  #refusal = element('p', { className: 'problem', role: 'alert' });
  #question = element('p', { className: 'news', role: 'alert' });
  #hint = element('p', { className: 'hint' });
  /** @type {string | undefined} A name that the player has been told is nobody's. An account is made only after that, since a mistyped name would look like lost progress. */
  #unknownName;
  /** The player has been told that the server does not know this browser's guest. */
  #guestIsUnknown = false;

  /**
   * @param {Client} client
   * @param {Options} options
   * @param {(attempt: Promise<unknown>) => Promise<unknown>} follow Sees an attempt to enter through, and opens the form again if it is refused.
   */
  constructor(client, { title, intro = '', icon, getJWT, chooseWorld = true }, follow) {
    this.#client = client;
    this.#getJWT = getJWT;
    const form = this.#form;
    form.append(element('h1', {}, title), element('p', {}, intro), this.#news);
    if (chooseWorld) form.append(this.#worlds);
    if (icon) form.prepend(element('img', { src: icon, alt: '', width: 64, height: 64 }));
    form.append(this.#guest, this.#or, this.#name.row, this.#password.row, this.#jwt.row, this.#refusal, this.#question, this.#play, this.#hint);
    this.element.append(form);
    onSubmit(form, async () => {
      this.#news.textContent = this.#refusal.textContent = '';
      this.lastAttempt = { waitedAs: 'account', name: this.#name.input.value };
      await this.#credentials().then((typed) => follow(client.login(typed)), (refusal) => this.open({ refusal }));
    });
    this.#name.input.oninput = () => this.#unknownName === undefined || this.#offerAccount(undefined);
    this.#guest.onclick = async () => {
      this.#guest.disabled = true; // a second click would make a second guest
      this.lastAttempt = { waitedAs: 'guest' };
      await follow(client.guest({ create: this.#guestIsUnknown || !(await client.hasGuest()) }));
      this.#guest.disabled = false;
    };
  }

  /** Asks the server what it needs. */
  async prepare() {
    this.info = (await infoOf(this.#client)) ?? this.info;
    const { auth, signup, guests } = this.info;
    this.#guest.hidden = this.#or.hidden = !guests;
    this.#guest.textContent = this.#guestIsUnknown ? 'Start as a new guest' : guests && (await this.#client.hasGuest()) ? 'Continue as a guest' : 'Start as a guest';
    this.#highlight();
    this.#name.row.hidden = auth === 'jwt' && !this.#name.input.value;
    this.#password.row.hidden = auth !== 'password';
    this.#jwt.row.hidden = auth !== 'jwt' || Boolean(this.#getJWT);
    if (!signup) this.#hint.textContent = 'This world admits existing accounts only.';
    else if (auth === 'password') this.#hint.textContent = 'New here? Choose a name and a password.';
  }

  /** @param {Note} note */
  open({ name, news = '', refusal, waitedAs }) {
    const { auth } = this.info;
    if (name && auth !== 'jwt') this.#name.input.value = name;
    this.#news.textContent = news;
    this.#refusal.textContent = '';
    if (refusal?.code !== 'invalid_password') this.#offerAccount(refusal?.code === 'unknown_name' ? this.#name.input.value : undefined);
    if (refusal?.code === 'unknown_guest') this.#offerGuest();
    else if (refusal && refusal.code !== 'unknown_name') this.#refusal.textContent = refusal.code === 'bad_credentials' ? wrongCredentials[auth] : explain(refusal);
    if (refusal?.needsName) this.#name.row.hidden = false; // a token's own name will not do
    const needsName = auth === 'open' || refusal?.needsName || (auth === 'password' && !this.#name.input.value);
    const next = needsName ? this.#name : auth === 'jwt' ? this.#jwt : this.#password;
    // A field in focus would bring up a phone's keyboard, over the one button that most newcomers need.
    if (this.info.guests && !name && !refusal) this.#guest.focus();
    else (next.row.hidden || refusal?.code === 'unknown_name' ? this.#play : next.input).focus();
    if (this.#refusal.textContent) this.#refusal.scrollIntoView({ block: 'nearest' });
    this.#listWorlds();
    if (waitedAs) this.#waitAgain(waitedAs);
  }

  /** @param {string} text Why the client has to try again, which it does by itself. */
  wait(text) {
    this.#refusal.textContent = text;
  }

  clear() {
    for (const { clear } of [this.#name, this.#password, this.#jwt]) clear();
    this.#offerAccount(undefined);
  }

  /**
   * Repeats the login that a reload cut off. A waiting player has no token yet, and a typed secret is never stored, so that is asked for again.
   * @param {Note['waitedAs']} waitedAs
   */
  #waitAgain(waitedAs) {
    if (waitedAs === 'guest') this.#guest.click();
    else if (this.#password.row.hidden && this.#jwt.row.hidden) this.#form.requestSubmit();
    else this.#news.textContent = 'You were waiting to get in. Log in again now to keep your turn: it is held only for a short time.';
  }

  /** @param {string | undefined} name Undefined takes the offer back. */
  #offerAccount(name) {
    this.#unknownName = name;
    this.#play.textContent = name === undefined ? 'Play' : 'Create account';
    this.#password.input.autocomplete = name === undefined ? 'current-password' : 'new-password';
    this.#question.replaceChildren(...(name === undefined ? [] : ['Nobody is named ', element('bdi', {}, `“${name.trim()}”`), ' yet. Create a new account, or correct the name.']));
    this.#hint.hidden = name !== undefined;
    this.#highlight();
  }

  #offerGuest() {
    this.#guestIsUnknown = true;
    this.#guest.textContent = 'Start as a new guest';
    this.#news.textContent = 'This server does not know your guest. If you have claimed it, log in below. If not, it was deleted or has expired.';
    this.#highlight();
  }

  /** Makes the likelier of the two ways in stand out. */
  #highlight() {
    const asGuest = this.info.guests && !this.#guestIsUnknown && this.#unknownName === undefined;
    [this.#guest.className, this.#play.className] = asGuest ? ['', 'plain'] : ['plain', ''];
  }

  /** @returns {Promise<Parameters<Client['login']>[0]>} */
  async #credentials() {
    const [name, password, typed] = [this.#name, this.#password, this.#jwt].map(({ input }) => input.value);
    if (this.info.auth === 'jwt') return { jwt: (await this.#getJWT?.()) ?? typed.trim(), name };
    return { name, password: this.info.auth === 'open' ? undefined : password, askFirst: name !== this.#unknownName };
  }

  async #listWorlds() {
    const choices = (await worldsOf(this.#client)).filter((world) => world.current || /^https?:\/\//.test(world.address));
    this.#worlds.hidden = choices.length < 2;
    this.#worlds.replaceChildren(
      ...choices.map(({ name, address, players, current }) => {
        const label = [element('b', {}, name), element('small', {}, counted(players, 'player'))];
        return current ? element('span', { ariaCurrent: 'true' }, ...label) : element('a', { href: address }, ...label);
      }),
    );
  }
}
