// Tells whether a field's content has changed, without letting any of it out. Each
// different content that a document has shown gets a random name, which Go supplies.

const COMBOBOX = '[role~=combobox i],[aria-autocomplete],[aria-haspopup=listbox i]';

/**
 * The table keeps this in place of the text. It never leaves the page.
 * @param {string} text
 */
function hashOf(text) {
  let hash = 0x811c9dc5;
  for (let i = 0; i < text.length; i++) hash = Math.imul(hash ^ text.charCodeAt(i), 0x01000193);
  return `${text.length}:${hash}`;
}

/** @param {Element} field */
function ownText(field) {
  if (field instanceof HTMLSelectElement) return [...field.selectedOptions].map(({ label, value }) => `${label}\n${value}`).join('\n');
  if (field instanceof HTMLInputElement || field instanceof HTMLTextAreaElement) return field.value;
  return (field.shadowRoot ?? field).textContent ?? '';
}

/**
 * A combobox may show its choice beside an empty input, and a code editor draws its text
 * beside an empty textarea. This is the text of the nearest wrapper that has any.
 * @param {Element} field
 */
function textBeside(field) {
  let wrapper = field.parentElement;
  for (let depth = 0; wrapper && depth < 4 && !(wrapper instanceof HTMLFormElement) && wrapper !== document.body; depth++) {
    if (wrapper.textContent?.trim()) return wrapper.textContent;
    wrapper = wrapper.parentElement;
  }
  return '';
}

/**
 * @param {Element} element
 * @param {string} newName The name for a content that is new.
 */
export function holdingOf(element, newName) {
  const isNative = element instanceof HTMLInputElement || element instanceof HTMLTextAreaElement || element instanceof HTMLSelectElement;
  const isEditor = element instanceof HTMLElement && element.isContentEditable === true;
  const matches = (/** @type {string} */ selector) => Element.prototype.matches.call(element, selector);
  if (element instanceof HTMLFormElement) return { content: '', isField: false, isWhole: false };

  /** @type {{names: Map<string, string>, blanks: WeakMap<Element, string>}} */
  const table = (/** @type {any} */ (globalThis)[Symbol.for('table')] ??= { names: new Map(), blanks: new WeakMap() });
  const text = ownText(element);
  // Empty fields are kept apart, or the failed fills of one would count against the others.
  if (text === '' && !table.blanks.has(element)) table.blanks.set(element, newName);
  const key = text === '' ? `${table.blanks.get(element)} ${hashOf(textBeside(element))}` : hashOf(text);
  if (!table.names.has(key)) table.names.set(key, newName);
  return {
    content: table.names.get(key),
    isField: isNative || isEditor || matches(`${COMBOBOX},[role~=textbox i],[role~=searchbox i],[role~=spinbutton i]`),
    // A text that is right for a list of choices, or for an empty field, leaves more to guess.
    isWhole: text !== '' && (isEditor || (isNative && !matches(`select[multiple],${COMBOBOX}`))),
  };
}
