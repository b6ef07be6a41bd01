/**
 * @template {HTMLElement} [T=HTMLElement]
 * @param {string} id
 * @returns {T}
 */
export function byId(id) {
  return /** @type {T} */ (document.getElementById(id));
}

/**
 * Makes an element. Strings among its children stay text, whatever they hold.
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Partial<HTMLElementTagNameMap[Tag]>} [properties]
 * @param {...(Node | string)} children
 */
export function element(tag, properties, ...children) {
  const made = document.createElement(tag);
  Object.assign(made, properties);
  made.append(...children);
  return made;
}

/**
 * Handles a form in place of the browser, one submission at a time, so that a double tap does not act twice.
 * @param {HTMLElement} form
 * @param {() => unknown} handle
 */
export function onSubmit(form, handle) {
  form.addEventListener('submit', async (event) => {
    event.preventDefault();
    if (form.ariaBusy) return;
    form.ariaBusy = 'true';
    try {
      await handle();
    } finally {
      form.ariaBusy = null;
    }
  });
}

/**
 * Makes an input inside its label. That of a password has a button that shows what was typed.
 * @param {string} text
 * @param {Partial<HTMLInputElement>} properties
 */
export function field(text, properties) {
  const input = element('input', { ...properties, spellcheck: false });
  const row = element('div', { className: 'field' }, element('label', {}, text, input));
  const toggle = element('button', { type: 'button', className: 'quiet', onclick: () => reveal(input.type === 'password') }, 'Show');
  const reveal = (/** @type {boolean} */ shown) => ([input.type, toggle.textContent] = shown ? ['text', 'Hide'] : ['password', 'Show']);
  if (input.type === 'password') {
    input.setAttribute('autocapitalize', 'none');
    row.append(toggle);
  }
  const clear = () => {
    input.value = '';
    if (toggle.parentNode) reveal(false);
  };
  return { input, row, clear };
}

/**
 * @param {number} count
 * @param {string} noun
 */
export function counted(count, noun) {
  return `${count} ${noun}${count === 1 ? '' : 's'}`;
}
