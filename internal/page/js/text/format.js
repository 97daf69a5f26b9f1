// Compares texts that are not the same, in the light of what a field says of its format.

import { attribute, chainOf, matches } from '../dom.js';
import { fold, relate } from './relate.js';

/** @typedef {import('./compare.js').Comparison} Comparison */

/**
 * @param {Element} field
 * @returns {import('./relate.js').Format}
 */
function formatOf(field) {
  const declared = chainOf(field).map((element) => attribute(element, 'lang')).find(Boolean)?.replace('_', '-');
  let language = navigator.language;
  try {
    language = Intl.DateTimeFormat.supportedLocalesOf(declared ?? [])[0] ?? language;
  } catch {
    // The page's tag is malformed, so the browser's language stands.
  }
  const type = field instanceof HTMLInputElement ? field.type : '';
  return { language, type, numeric: type === 'number' || matches(field, '[inputmode=decimal i],[role~=spinbutton i]') };
}

/**
 * @param {Element} field
 * @param {string} text
 * @param {string} wanted
 */
export function relateIn(field, text, wanted) {
  return relate(text, wanted, formatOf(field));
}

/**
 * @param {HTMLSelectElement} select
 * @param {string} wanted
 * @returns {Comparison}
 */
export function compareOptions(select, wanted) {
  const chosen = [...select.selectedOptions];
  const relations = chosen.flatMap(({ label, value }) => [label, value]).map((text) => relateIn(select, text, wanted));
  const named = (/** @type {HTMLOptionElement} */ { label, value }) => label === wanted || value === wanted;
  // If another option is named exactly, one that is merely alike is the wrong one.
  const alike = [...select.options].some(named) ? undefined : relations.find(({ same }) => same);
  if (chosen.some(named)) return { relation: 'equal', same: true };
  return alike ?? { relation: chosen.some(({ value }) => value) ? 'different' : 'empty' };
}

/**
 * Compares the texts that an empty combobox shows. It returns nothing if they are unlike.
 * @param {Element} field
 * @param {{text: string, faint: boolean}[]} shown
 * @param {string} wanted
 * @returns {Comparison | undefined}
 */
export function compareShown(field, shown, wanted) {
  const choice = shown.map(({ text }) => relateIn(field, text, wanted)).find(({ same }) => same);
  if (choice) return { ...choice, beside: true };
  // What was typed may have been only enough to find the choice.
  const isHinted = wanted.trim() && shown.some(({ text, faint }) => !faint && fold(text).includes(fold(wanted.trim())));
  return isHinted ? { relation: 'unreadable', beside: true } : undefined;
}
