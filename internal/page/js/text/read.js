// Reads a field's text, for the other files in this folder only. It never leaves the page.

import { FILLERS, isTextControl } from '../fields.js';
import * as editors from './lines.js';

/**
 * @typedef {object} Reading
 * @property {string} text
 * @property {number} caret An offset into text, or -1.
 * @property {boolean} partial The page holds only some of the text, or none.
 * @property {boolean} masked Part of the text is sensitive.
 */

/**
 * @param {HTMLInputElement | HTMLTextAreaElement} control
 * @returns {Reading}
 */
function readControl(control) {
  const { value, selectionStart, selectionEnd } = control;
  // A number or date that does not parse shows text, but has no value.
  return { text: value, caret: selectionStart === selectionEnd ? (selectionStart ?? -1) : -1, partial: control.validity.badInput, masked: false };
}

/**
 * Only the letters and digits.
 * @param {string} text
 */
export function lettersOf(text) {
  return text.replace(/[^\p{L}\p{N}\p{M}]+/gu, '');
}

/**
 * Undoes what an editor does to typed text: it adds fillers, and keeps spaces from
 * collapsing by making some of them no-break.
 * @param {Element} field
 * @param {string} text
 */
export function asTyped(field, text) {
  return isTextControl(field) ? text : text.replace(/\u00a0/g, ' ').replace(FILLERS, '');
}

/** @param {Element} field */
export function read(field) {
  return isTextControl(field) ? readControl(field) : editors.readEditor(field);
}
