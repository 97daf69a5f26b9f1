// What can be said of a wanted text that has not been sent, because it may be a secret.

import { matches } from '../dom.js';
import { takesText } from '../fields.js';
import * as choices from './choice.js';
import { asTyped, lettersOf, read } from './read.js';

/**
 * @typedef {object} Secret See page.Secret.
 * @property {number} length
 * @property {number} letters
 * @property {number} [checksum]
 * @property {boolean} judge
 */

/**
 * Says whether a sensitive field is empty or filled.
 * @param {import('../state.js').State} state
 * @param {Element} field
 * @param {Secret} [secret]
 * @returns {import('./compare.js').Comparison}
 */
export function compareSecret(state, field, secret) {
  const { text } = field instanceof HTMLSelectElement ? { text: field.value } : read(field);
  const beside = text === '' && choices.textsBeside(state.walk, field).some(({ faint }) => !faint);
  // A mask on a card number or a code adds and drops separators.
  const differs = matches(field, '[type=password i]') ? text.length !== secret?.length : lettersOf(text).length !== secret?.letters;
  return { relation: text !== '' || beside ? 'filled' : 'empty', sensitive: true, beside, lengthDiffers: secret?.judge && text !== '' && takesText(field) ? differs : undefined };
}

/**
 * @param {string} text
 * @param {Secret} secret
 */
function fits(text, { length, letters, checksum = 0 }) {
  return text.length === length && lettersOf(text).length === letters && text.split('').reduce((sum, unit) => (sum * 31 + unit.charCodeAt(0)) % 251, 0) === checksum;
}

/**
 * Looks for a secret in an ordinary field: as all of its text, and as what was typed last.
 * @param {Element} field
 * @param {Secret} [secret]
 */
export function findSecret(field, secret) {
  if (!secret?.length || !takesText(field)) return {};
  const { text, caret } = read(field);
  const beforeCaret = asTyped(field, caret < 0 ? text : text.slice(0, caret));
  return { holdsText: fits(asTyped(field, text), secret), endsInSecret: fits(beforeCaret.slice(-secret.length), secret) };
}
