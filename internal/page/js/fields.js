// What counts as a field, what takes text, and what is sensitive.

import { attribute, chainOf, get, matches } from './dom.js';

// Go reads these two lists as well, to count the fields that script cannot see.
export const TEXTLESS_TYPES = ['hidden', 'checkbox', 'radio', 'range', 'color', 'file', 'button', 'submit', 'reset', 'image'];
export const FIELD_ROLES = ['textbox', 'searchbox', 'combobox', 'spinbutton'];

export const BUTTON = 'button,input:is([type=button i],[type=submit i],[type=reset i],[type=image i]),[role~=button i]';
export const COMBOBOX = '[role~=combobox i],[aria-autocomplete=list i],[aria-autocomplete=both i]';
export const FORMAT_TYPES = ['number', 'date', 'time', 'datetime-local', 'month', 'week'];

/** Editors hold the caret in empty places with these. They are no text. */
export const FILLERS = /[\u200b\u2060\ufeff]/g;

/**
 * @param {Element} element
 * @param {string} name
 */
export function tokensOf(element, name) {
  return attribute(element, name)?.toLowerCase().match(/\S+/g) ?? [];
}

/**
 * @param {Element} element
 * @returns {element is HTMLInputElement | HTMLTextAreaElement}
 */
export function isTextControl(element) {
  if (element instanceof HTMLInputElement) return !TEXTLESS_TYPES.includes(element.type);
  return element instanceof HTMLTextAreaElement;
}

/**
 * @param {Element} element
 * @returns {element is HTMLInputElement & {type: 'date'}} True of any date or time type.
 */
export function isDateInput(element) {
  return element instanceof HTMLInputElement && element.type !== 'number' && FORMAT_TYPES.includes(element.type);
}

/** @param {Element} element */
export function hasEditContext(element) {
  return element instanceof HTMLElement && !(element instanceof HTMLFormElement) && Boolean(element.editContext);
}

/** @param {Element | null} element */
export function isEditable(element) {
  return element instanceof HTMLElement && get(element, 'isContentEditable');
}

/**
 * Whether the element is the outermost of an editor.
 * @param {Element} element
 */
function isEditor(element) {
  if (hasEditContext(element)) return true;
  if (!isEditable(element) || element === get(document, 'documentElement')) return false;
  return element === get(document, 'body') || !isEditable(get(element, 'parentElement'));
}

/**
 * Whether markup alone makes the element a field. Only the browser can say so of
 * a custom element, or of a role list that has a field's role as a fallback.
 * @param {Element} element
 */
export function isField(element) {
  if (isTextControl(element) || element instanceof HTMLSelectElement) return true;
  if (matches(element, 'input[type=hidden i]')) return false;
  if (FIELD_ROLES.includes(tokensOf(element, 'role')[0] ?? '')) return true;
  return !(element instanceof HTMLInputElement) && isEditor(element);
}

/**
 * Whether the element is of a kind that keys put text in.
 * @param {Element} element
 */
export function takesText(element) {
  if (element instanceof HTMLInputElement || element instanceof HTMLTextAreaElement) return isTextControl(element);
  if (element instanceof HTMLSelectElement) return false;
  if (isEditable(element) || hasEditContext(element)) return true;
  return getComputedStyle(element).getPropertyValue('-webkit-user-modify').startsWith('read-write');
}

/**
 * The combobox that a field is, or is part of.
 * @param {Element} field
 */
export function comboboxOf(field) {
  return chainOf(field).slice(0, 4).find((element) => matches(element, COMBOBOX) && !(element instanceof HTMLSelectElement));
}

// What makes a field sensitive. A test holds these to redact.Sensitive.
export const SENSITIVE_TYPES = ['password'];
export const SENSITIVE_TOKENS = ['current-password', 'new-password', 'one-time-code'];
export const SENSITIVE_PREFIXES = ['cc-'];
export const MASK_PROPERTIES = ['-webkit-text-security'];

/** @param {Element} element */
export function isSensitive(element) {
  if (element instanceof HTMLInputElement && SENSITIVE_TYPES.includes(element.type)) return true;
  const secret = (/** @type {string} */ token) => SENSITIVE_TOKENS.includes(token) || SENSITIVE_PREFIXES.some((prefix) => token.startsWith(prefix));
  if (tokensOf(element, 'autocomplete').some(secret)) return true;
  // An unslotted element has no computed style.
  const mask = getComputedStyle(element).getPropertyValue(MASK_PROPERTIES[0]) ||
    (element instanceof HTMLElement && get(element, 'style').getPropertyValue(MASK_PROPERTIES[0]));
  return Boolean(mask) && mask !== 'none';
}
