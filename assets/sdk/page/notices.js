import { element } from './dom.js';
import { explain } from './explain.js';

const noticeTime = 6000; // milliseconds

/** Lines at the top of the page. */
export class Notices {
  element = element('div', { className: 'tickworld tickworld-notices', role: 'log', ariaLabel: 'Notices' });
  #passing = element('p');
  #timer = 0;

  /** @param {string} text It takes the place of the last one, and soon goes. */
  say(text) {
    this.#passing.textContent = text;
    this.element.append(this.#passing);
    clearTimeout(this.#timer);
    this.#timer = window.setTimeout(() => this.#passing.remove(), noticeTime);
  }

  /** @param {{code?: string, message?: string}} refusal */
  refuse(refusal) {
    this.say(explain(refusal));
  }

  /** The texts of those that the player has yet to dismiss, oldest first. */
  get pinned() {
    return [...this.element.querySelectorAll('.pinned')].map((notice) => notice.firstChild?.textContent ?? '').reverse();
  }

  /** @param {string} text It stays until the player has seen it, or the same news comes with other figures. */
  pin(text) {
    const gist = (/** @type {string} */ news) => news.replace(/\d+/g, '');
    for (const older of this.element.querySelectorAll('.pinned')) if (gist(older.firstChild?.textContent ?? '') === gist(text)) older.remove();
    const notice = element('p', { className: 'pinned' }, text, element('button', { onclick: () => notice.remove() }, 'OK'));
    this.element.prepend(notice);
  }
}
