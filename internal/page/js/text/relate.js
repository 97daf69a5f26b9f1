// Says how one text stands to another. It knows nothing of the page.

import { isSameMoment, momentOf } from './dates.js';
import { amountOf, inASCII, isAddedUnit } from './numbers.js';
import { lettersOf } from './read.js';

/**
 * @typedef {object} Format What a field says about its text.
 * @property {string} language
 * @property {string} type An input's type, or ''.
 * @property {boolean} numeric It is for amounts, and not for codes made of digits.
 *
 * @typedef {object} Relation
 * @property {string} relation A redact.Match.
 * @property {boolean} same The text is the wanted one, or the same value in another format.
 */

/** @param {string} text */
export function fold(text) {
  return text.toUpperCase().toLowerCase();
}

/**
 * What stands before each letter or digit, and after the last.
 * @param {string} text
 */
function gapsOf(text) {
  return text.trim().split(/[\p{L}\p{N}\p{M}]/u);
}

/**
 * The place of a mark that reads as a decimal one, or -1.
 * @param {string[]} gaps
 */
function decimalAt(gaps) {
  const last = gaps.findLastIndex((gap) => gap === '.' || gap === ',');
  return last >= 0 && gaps.indexOf(gaps[last]) === last ? last : -1;
}

/**
 * Whether a code, such as a phone number, has only been set out in another way.
 * Both texts have the same letters and digits.
 * @param {string} text
 * @param {string} want
 */
function isRegrouped(text, want) {
  const isCode = /^[\p{L}\p{N}]+$/u.test(want) || (/\d/.test(want) && !/\p{Ll}{4}|[@\n]/u.test(want));
  if (!isCode || want.length > 100) return false;
  const [shown, wanted] = [gapsOf(text), gapsOf(want)];
  const last = wanted.length - 1;
  const isSeparator = (/** @type {string} */ gap) => /^[ ()./:-]*$/.test(gap) && !/^[^)]* -$/.test(gap);
  const differsInForm = (/** @type {string} */ gap, /** @type {number} */ i) => {
    if (i === 0) return [wanted[0], `+${wanted[0]}`].some((start) => start.replace(/[( ]/g, '') === gap.replace(/[( ]/g, ''));
    return i === last ? gap.trim() === wanted[i].trim() : gap === wanted[i] || (isSeparator(gap) && isSeparator(wanted[i]));
  };
  if (!shown.every(differsInForm) || decimalAt(shown) !== decimalAt(wanted)) return false;
  // Dots, slashes and colons part numbers that mean something else if they move.
  const [shownParts, wantedParts] = [shown, wanted].map((gaps) => gaps.flatMap((gap, i) => (/[./:]/.test(gap) ? [i] : [])).join());
  if (shownParts && wantedParts && shownParts !== wantedParts) return false;
  const isJoined = wanted.some((gap, i) => i > 0 && i < last && gap && !shown[i]);
  return !isJoined || (last >= 5 && !/[./:]\d([./:]|$)/.test(want));
}

/**
 * Compares as numbers or as dates, if both texts are such.
 * @param {string} text
 * @param {string} want
 * @param {Format} format
 * @returns {'same' | 'altered' | 'other' | undefined}
 */
function compareValues(text, want, { language, type, numeric }) {
  const [shown, wanted] = [amountOf(text, type === 'number' ? undefined : language), amountOf(want, language)];
  if (shown && wanted) {
    const isSameUnit = fold(shown.unit) === fold(wanted.unit) || (!wanted.unit && isAddedUnit(shown.unit));
    // In a code, such as a postcode or a phone number, a first zero or a plus sign counts.
    const isSameCode = numeric || !/^\+?[\d ]{3,}$/.test(want) || (wanted.plus <= shown.plus && (wanted.padded === shown.padded || /[.,]/.test(text)));
    const isSameSize = shown.size === wanted.size;
    if (isSameSize && shown.negative === wanted.negative && isSameUnit && isSameCode) return 'same';
    const digits = (/** @type {string} */ size) => size.replace('.', '').replace(/^0+/, '');
    return (isSameSize ? isSameCode && !/\p{L}/u.test(shown.unit + wanted.unit) : digits(shown.size) === digits(wanted.size)) ? 'altered' : 'other';
  }
  const isDate = /^(date|datetime-local)$/.test(type);
  const [shownMoment, wantedMoment] = [momentOf(text, language, false), momentOf(want, language, isDate)];
  return shownMoment && wantedMoment && (isSameMoment(shownMoment, wantedMoment) ? 'same' : 'other');
}

/**
 * Whether a mask has put a country code before a phone number that had none.
 * @param {string} text
 * @param {string} want
 */
function hasGainedCountryCode(text, want) {
  const rest = /^\+\d{1,3}[ (-]+(.*)$/.exec(text)?.[1];
  return rest !== undefined && /^[\d ().-]+$/.test(want + rest) && !want.startsWith('-') && lettersOf(want).length >= 7 && lettersOf(rest) === lettersOf(want) && decimalAt(gapsOf(want)) < 0;
}

/**
 * @param {string} rawText
 * @param {string} rawWant
 * @param {Format} format
 * @returns {Relation}
 */
export function relate(rawText, rawWant, format) {
  const [text, want] = [rawText.normalize(), rawWant.normalize()];
  const is = (/** @type {string} */ relation, same = false) => ({ relation, same });
  if (text === want) return is('equal', true);
  if (text === '' || (text.trim() === '' && want.trim() !== '')) return is('empty', want.trim() === '');

  const [plainText, plainWant] = [inASCII(text), inASCII(want)];
  const agree = (/** @type {(value: string) => string} */ reduce) => reduce(plainText) === reduce(plainWant);
  const sameLetters = agree((value) => lettersOf(fold(value))) && lettersOf(want) !== '';
  const values = compareValues(plainText, plainWant, format);
  // The same words on the same lines. Indents and blank lines are presentation.
  const sameWords = agree((value) => fold(value).trim().replace(/ +/g, ' ').replace(/ ?\n[ \n]*/g, '\n'));
  const same = values ? values === 'same' : sameWords || (sameLetters && isRegrouped(plainText, plainWant)) || hasGainedCountryCode(plainText, plainWant);

  if (text.replace(/\s+/g, '') === want.replace(/\s+/g, '')) return is('whitespace_differs', same);
  if (fold(text) === fold(want)) return is('case_differs', true);
  if (same) return is('reformatted', true);
  // A limit can fall between a letter and its accent.
  if (want.startsWith(text) || rawWant.startsWith(rawText)) return is('cut_short');
  if (sameLetters || values === 'altered') return is('altered');
  if (want === '') return is('different');
  if (text.endsWith(want)) return is('at_end');
  if (text.startsWith(want)) return is('at_start');
  return is(text.includes(want) ? 'contained' : 'different');
}
