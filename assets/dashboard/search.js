// Finds accounts in all worlds by a part of a name, a former name or an id, and offers the matches.
import { findAccounts } from './api.js';
import { Loader } from './loader.js';
import { byId, link, make, note } from './page.js';

/** @import { Who } from './types.js' */

export class Search {
  #list;
  #loader;
  #choose;

  /**
   * @param {string} id of the list; that of its status ends in -status
   * @param {(who: Who) => void} choose
   */
  constructor(id, choose) {
    this.#list = byId(id, HTMLUListElement);
    this.#loader = new Loader(`${id}-status`);
    this.#choose = choose;
  }

  /** The account of just that name, or else an only match, is chosen at once. @param {string} text */
  find(text) {
    this.#list.replaceChildren();
    this.#loader.load(() => findAccounts(text), ({ matches, exact, more }) => {
      this.#list.replaceChildren(...matches.map(({ id, name, formerly }) =>
        make('li', link(name, () => this.#choose({ id, name }), `Choose ${name}`), note(`id ${id}`, ...(formerly ? [', once ', make('bdi', formerly)] : [])))));
      if (exact || matches.length === 1) this.#choose(matches[0]);
      if (more) return `The first ${matches.length} matches. Type more of the name to narrow them down.`;
      if (matches.length === 0) return `No account has “${text}” as its id, or in its name or a former one. A deleted account is only in the audit trail.`;
      return matches.length === 1 ? '1 account matches.' : `${matches.length} accounts match.`;
    }, 'Searching…');
  }

  clear() {
    this.#list.replaceChildren();
    this.#loader.abandon();
  }
}
