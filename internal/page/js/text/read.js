// Reads a field's text, for the other files in this folder only. It never leaves the page.

import { isTextControl } from '../fields.js';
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

/** @param {Element} field */
export function read(field) {
  return isTextControl(field) ? readControl(field) : editors.readEditor(field);
}
