import { SafeStorage } from '../storage.js';
import { changesOf } from './changes.js';
import { element, field, onSubmit } from './dom.js';
import { explain } from './explain.js';

/** @import { Client } from '../client.js' */
/** @import { WorldError } from '../error.js' */
/** @import { Change } from './changes.js' */
/** @import { Entry } from './entry.js' */

/** The dialog in which a player looks after its account. */
export class AccountDialog {
  element = element('dialog', { className: 'tickworld tickworld-account', ariaLabel: 'Account' });
  #client;
  #entry;
  #say;

  /**
   * @param {Client} client
   * @param {Entry} entry
   * @param {(text: string) => void} say
   */
  constructor(client, entry, say) {
    this.#client = client;
    this.#entry = entry;
    this.#say = say;
    this.element.onclose = () => this.element.open || this.element.replaceChildren(); // with any password that was typed
  }

  /** @param {HTMLButtonElement[]} [more] Choices besides the changes. */
  open(more = []) {
    const { name = '', guest } = this.#client.session ?? {};
    const [first, ...others] = changesOf(this.#client, this.#entry.info).map((change, i) =>
      element('button', { className: guest && i === 0 ? '' : 'plain', onclick: () => this.#ask(change) }, change.title),
    );
    const warning = !guest ? '' : canKeep() ? 'You are a guest, known only to this browser, so whoever uses it next can play as you.'
      : 'You are a guest, and this browser keeps nothing. You lose this player when you leave the page.';
    this.#show(element('div', {}, element('h2', {}, element('bdi', {}, name)), element('p', {}, warning), first, ...more, ...others), 'Close');
  }

  /** @param {Change} change */
  #ask(change) {
    const { auth } = this.#entry.info;
    const { getJWT } = this.#entry;
    const ownName = this.#client.session?.name ?? '';
    const fields = {
      name: field('New name', { autocomplete: 'username' }),
      newPassword: field('New password', { type: 'password', autocomplete: 'new-password' }),
      proof: auth === 'jwt' ? field('Sign-in token', { type: 'password', autocomplete: 'off' }) : field('Your password', { type: 'password', autocomplete: 'current-password' }),
      ownName: field('Type your name to confirm', { autocomplete: 'off', placeholder: ownName }),
    };
    const rows = change.asks.filter((asked) => asked !== 'proof' || !getJWT).map((asked) => fields[asked].row);
    const problem = element('p', { className: 'problem', role: 'alert' });
    const send = element('button', { className: change.leaves ? 'danger' : '' }, change.title);
    const form = element('form', { onclick: ({ detail }) => detail < 2 }); // the second half of a double click was meant for the list
    form.append(element('h2', {}, change.title), element('p', {}, change.text), ...rows, problem, send);

    const make = async () => {
      const [name, newPassword, typed, confirmation] = Object.values(fields).map(({ input }) => input.value);
      if (change.asks.includes('ownName') && confirmation.trim().toLowerCase() !== ownName.toLowerCase()) throw new Error('That is not your name.');
      const proof = !change.asks.includes('proof') ? undefined : auth === 'jwt' ? { jwt: (await getJWT?.()) ?? typed.trim() } : { password: typed };
      await change.make({ name, newPassword, proof });
      return change.done;
    };
    onSubmit(form, async () => {
      problem.textContent = '';
      const stopListening = this.#client.on('state', ({ state }) => {
        if (state === 'reconnecting') problem.textContent = 'The connection dropped. You will hear whether that was done as soon as it is back.';
      });
      try {
        if (change.leaves) return await this.#entry.leave(make);
        this.#say(await make());
        if (form.isConnected) this.element.close();
      } catch (error) {
        const refusal = /** @type {WorldError} */ (error);
        if (!this.#entry.playing) return this.#entry.remark(`${change.title}: ${explain(refusal)}`);
        if (!form.isConnected) return this.#say(`${change.title}: ${explain(refusal)}`);
        problem.textContent = explain(refusal);
        if (!refusal.needsName) return;
        if (!fields.name.row.isConnected) problem.before(fields.name.row); // a token's own name will not do
        fields.name.input.focus();
      } finally {
        stopListening();
      }
    });
    this.#show(form, 'Cancel');
  }

  /**
   * @param {HTMLElement} card
   * @param {string} closing
   */
  #show(card, closing) {
    card.className = 'tickworld-card';
    card.append(element('button', { type: 'button', className: 'quiet', onclick: () => this.element.close() }, closing));
    this.element.replaceChildren(card);
    if (!this.element.open) this.element.showModal();
    /** @type {HTMLElement} */ (card.querySelector('input, button')).focus();
  }
}

function canKeep() {
  const [storage, key] = [new SafeStorage('local'), 'tickworld probe'];
  storage.set(key, 'kept');
  const kept = storage.get(key) !== undefined;
  storage.set(key, undefined);
  return kept;
}
