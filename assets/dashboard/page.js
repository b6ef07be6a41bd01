// Small helpers for the page's elements and its address.

/**
 * @template {HTMLElement} [T=HTMLElement]
 * @param {string} id
 * @param {new () => T} [kind]
 */
export function byId(id, kind = /** @type {any} */ (HTMLElement)) {
  const found = document.getElementById(id);
  if (!(found instanceof kind)) throw new Error(`the page has no ${kind.name} #${id}`);
  return found;
}

/**
 * Sets an element's text. Unchanged text is left alone, so that a selection survives an update.
 * @param {string | Element} target an element or its id
 * @param {string} text
 */
export function write(target, text) {
  const node = typeof target === 'string' ? byId(target) : target;
  if (node.textContent !== text) node.textContent = text;
}

/**
 * @param {string} tag
 * @param {(string | Node)[]} children
 */
export function make(tag, ...children) {
  const made = document.createElement(tag);
  made.append(...children);
  return made;
}

/**
 * @param {string} text
 * @param {() => void} onClick
 * @param {string} [label] for those who cannot see its row
 */
export const button = (text, onClick, label) => Object.assign(make('button', text), { onclick: onClick, ariaLabel: label ?? null });

/** @type {(text: string, onClick: () => void, label: string) => HTMLElement} A button that looks like a link. */
export const link = (text, onClick, label) => Object.assign(make('button', make('bdi', text)), { className: 'link', onclick: onClick, ariaLabel: label });

/** @param {(string | Node)[]} children */
export const note = (...children) => Object.assign(make('span', ...children), { className: 'note' });

/** @param {(string | Node[])[]} cells each a text, or buttons */
export const tableRow = (...cells) => make('tr', ...cells.map((cell) => (typeof cell === 'string' ? make('td', make('bdi', cell)) : make('td', ...cell))));

/** What the page's address says is open, so that it outlasts a reload and can be sent to a colleague. @param {string} key */
export const recall = (key) => new URLSearchParams(location.search).get(key);

/**
 * @param {string} key
 * @param {string | null} value
 */
export function remember(key, value) {
  const url = new URL(location.href);
  if (value === null) url.searchParams.delete(key);
  else url.searchParams.set(key, value);
  history.replaceState(null, '', url);
}
