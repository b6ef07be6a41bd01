import { Outage, Unauthorized } from './api.js';
import { describe } from './format.js';
import { byId, write } from './page.js';

const retryTime = 2000; // milliseconds

/**
 * Fills one part of the page from the server. Only the latest answer counts, and a wait or a failure is shown.
 * It asks again for as long as an outage lasts, so that no error outlives its cause.
 */
export class Loader {
  #status;
  /** @type {object | undefined} */
  #latest;

  /** @param {string} id of the element that says how it stands */
  constructor(id) {
    this.#status = byId(id);
  }

  /**
   * @template T
   * @param {() => Promise<T>} request
   * @param {(answer: T) => string} show returns what to say of it
   */
  async load(request, show, waiting = 'Loading…', failed = 'Cannot show this: ') {
    const turn = (this.#latest = {});
    this.#say(waiting);
    while (this.#latest === turn) {
      try {
        const answer = await request();
        if (this.#latest === turn) this.#say(show(answer));
        return;
      } catch (error) {
        const passing = error instanceof Outage || error instanceof Unauthorized;
        if (this.#latest === turn) this.#say(`${failed}${describe(error)}${passing ? '. Trying again…' : ''}`, true);
        if (!passing) return;
      }
      await new Promise((resolve) => setTimeout(() => requestAnimationFrame(resolve), retryTime)); // a hidden tab asks for nothing
    }
  }

  abandon() {
    this.#latest = undefined;
    this.#say('');
  }

  /** @param {string} text */
  #say(text, failed = false) {
    write(this.#status, text);
    this.#status.classList.toggle('bad', failed);
  }
}

/** Fills a table from the server, newest first, with a button that adds the next page. */
export class PagedTable extends Loader {
  #rows;
  #more;

  /** @param {string} id what the ids of its elements start with */
  constructor(id) {
    super(`${id}-status`);
    this.#rows = byId(`${id}-rows`);
    this.#more = byId(`${id}-more`);
  }

  /**
   * @template {{next?: number}} Page
   * @param {(before: number) => Promise<Page>} request
   * @param {(page: Page) => Node[]} rowsOf
   * @param {(page: Page, empty: boolean) => string} summarise
   */
  fill(request, rowsOf, summarise, before = 0) {
    if (!before) this.#rows.replaceChildren();
    this.#more.hidden = !before;
    this.load(() => request(before), (page) => {
      this.#rows.append(...rowsOf(page));
      this.#more.hidden = !page.next;
      this.#more.onclick = () => this.fill(request, rowsOf, summarise, page.next);
      return summarise(page, !this.#rows.childElementCount);
    });
  }
}
