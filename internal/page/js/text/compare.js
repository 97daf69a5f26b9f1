// CheckFill's work in the page. Only closed-list words, counts and booleans come back.

import { chainOf, get, hasMatch, matches, query, rootOf } from '../dom.js';
import { editorOf, isThin } from '../detail/editor.js';
import { BUTTON, hasEditContext, isDateInput, isSensitive, isTextControl, takesText } from '../fields.js';
import { focusedIn, isKnownField } from '../scan/walk.js';
import { elementsOf, referTo } from '../state.js';
import * as choices from './choice.js';
import * as formats from './format.js';
import { asTyped, read } from './read.js';
import { compareSecret, findSecret } from './secret.js';
import { isChoicePending, validityOf } from './signs.js';
import * as buttons from './submit.js';

/**
 * @typedef {import('../state.js').State} State
 *
 * @typedef {object} Want See page.Want. A sensitive target's text is never sent.
 * @property {string} [text]
 * @property {import('./secret.js').Secret} [secret]
 *
 * @typedef {object} Comparison
 * @property {string} relation
 * @property {boolean} [same]
 * @property {boolean} [sensitive]
 * @property {boolean} [beside] The field is empty, and shows a choice.
 * @property {boolean} [lengthDiffers]
 * @property {{paragraphsWanted: number, paragraphsFound: number, caret: string}} [structure]
 */

const DISABLED_BUTTON = `:is(:disabled,[aria-disabled*=true i]):is(${BUTTON})`;

const EQUAL = { relation: 'equal', same: true };
const UNREADABLE = { relation: 'unreadable' };

/** The relations under which a field holds all that was wanted, and more. */
const HOLDS_MORE = ['at_end', 'at_start', 'contained'];

/** @param {string} text */
function paragraphs(text) {
  return text === '' ? 0 : text.split('\n').length;
}

/**
 * Compares the text that an element holds or shows.
 * @param {Element} element
 * @param {string} wanted
 * @returns {Comparison}
 */
function compareText(element, wanted) {
  const { text, caret, partial, masked } = read(element);
  if (masked) return { relation: 'filled', sensitive: true };
  if (partial) return UNREADABLE;
  const [own, want] = [asTyped(element, text), asTyped(element, wanted.replace(/\r\n?/g, '\n'))];
  const place = caret < 0 ? 'none' : caret >= text.length ? 'end' : caret === 0 ? 'start' : 'middle';
  const relation = own === want ? EQUAL : formats.relateIn(element, own, want);
  return { ...relation, structure: { paragraphsWanted: paragraphs(want), paragraphsFound: paragraphs(text), caret: place } };
}

/**
 * Compares what an editor draws, never what its key catcher holds. An editor that
 * scrolls, or places its lines one by one, may show only part of its text; and one
 * that shows other text may be showing a placeholder or line numbers.
 * @param {Element} editor
 * @param {Element} catcher
 * @param {string} wanted
 */
function compareDrawn(editor, catcher, wanted) {
  const parts = [editor, ...query(editor, '*')].filter((element) => element !== catcher || element === editor);
  const isClipped = (/** @type {Element} */ element) => get(element, 'scrollHeight') > get(element, 'clientHeight') + 1 && getComputedStyle(element).overflowY !== 'visible';
  const isPlaced = (/** @type {Element} */ element) => /absolute|fixed/.test(getComputedStyle(element).position);
  const layers = [...get(editor, 'children')].filter((child) => child !== catcher && get(child, 'textContent'));
  const isWhole = parts.length < 5000 && (editor === catcher || layers.length <= 1) && !parts.some((part) => isClipped(part) || (part !== editor && !layers.includes(part) && isPlaced(part)));
  const drawn = isWhole ? compareText(editor, wanted) : UNREADABLE;
  return 'same' in drawn && wanted !== '' && (drawn.same || HOLDS_MORE.includes(drawn.relation)) ? drawn : UNREADABLE;
}

/**
 * Compares a field that is not sensitive.
 * @param {State} state
 * @param {Element} field
 * @param {string} wanted
 * @returns {Comparison}
 */
function compareField(state, field, wanted) {
  if (field instanceof HTMLSelectElement) return formats.compareOptions(field, wanted);
  if (field instanceof HTMLInputElement ? !isTextControl(field) : !takesText(field) && !isKnownField(state, field)) return UNREADABLE;
  const editor = editorOf(field) ?? (hasEditContext(field) ? field : undefined);
  if (editor) return compareDrawn(editor, field, wanted);
  if (field instanceof HTMLTextAreaElement && field.checkVisibility() && isThin(field)) return UNREADABLE;
  const own = compareText(field, wanted);
  if (own.same || (takesText(field) && own.relation !== 'empty')) return own;
  return formats.compareShown(field, choices.textsBeside(state.walk, field), wanted) ?? own;
}

/**
 * Says whether an ordinary field holds the text that was meant for another.
 * @param {State} state
 * @param {Element} field
 * @param {Want} want
 */
function findText(state, field, { text, secret }) {
  if (text === undefined) return findSecret(field, secret);
  const { relation, same } = compareField(state, field, text);
  return { holdsText: text.trim() !== '' && (same || HOLDS_MORE.includes(relation)) };
}

/**
 * Compares a field, and any other that has the focus, with what was wanted.
 * @param {State} state
 * @param {number} ref The field, or 0 if it is not in this document.
 * @param {boolean} hasFocus Whether the focus is in this document.
 * @param {Want} want
 */
export function compareFill(state, ref, hasFocus, want) {
  const field = elementsOf(state, ref).at(0);
  const active = hasFocus ? focusedIn(state.walk) : null;
  const focused = active && (isKnownField(state, active) || takesText(active)) ? active : null;
  const isFocused = Boolean(field && focused && (field === focused || (!isTextControl(field) && takesText(field) && chainOf(field).includes(focused))));
  const other = isFocused ? null : focused;
  const isOtherSensitive = other !== null && (isSensitive(other) || (!isTextControl(other) && read(other).masked));
  const elsewhere = {
    focus: isFocused ? 'target' : isOtherSensitive ? 'sensitive_field' : other ? 'other_field' : 'none',
    ...(other && !isOtherSensitive && findText(state, other, want)),
  };
  if (!field) return elsewhere;

  // The page may have unmasked the field since Go chose not to send the text.
  const comparison = isSensitive(field) || want.text === undefined ? compareSecret(state, field, want.secret) : compareField(state, field, want.text);
  if (comparison.structure && !isFocused) comparison.structure.caret = 'none';
  const mayJudge = !comparison.sensitive || want.secret?.judge;
  const isCatcher = editorOf(field) !== undefined;
  const isAnyButtonDisabled = [...state.walk.controlRoots].some((root) => hasMatch(root, DISABLED_BUTTON));
  return {
    ...elsewhere,
    inOpen: chainOf(field).every((element) => Reflect.get(rootOf(element), 'mode') !== 'closed'),
    field: {
      ...comparison,
      validity: mayJudge ? validityOf(field).filter((flag) => !(comparison.beside && flag === 'value_missing')) : [],
      choicePending: isChoicePending(field),
      submitDisabled: isAnyButtonDisabled && buttons.isSubmitDisabled(state, field),
      maxLength: isTextControl(field) && !isCatcher && !matches(field, '[type=number i]') && !isDateInput(field) ? field.maxLength : -1,
      isPassword: matches(field, '[type=password i]'),
      isDate: isDateInput(field),
      // A date or a select reports each change at once, and an editor has no change event.
      commitsOnLeave: isFocused && isTextControl(field) && !isDateInput(field) && !isCatcher && !comparison.beside,
    },
  };
}

/**
 * The ancestors of a field that are likeliest to listen on its behalf: the nearest few,
 * its form, and the outermost few, where frameworks do.
 * @param {State} state
 * @param {number} ref
 */
export function likelyListeners(state, ref) {
  const above = elementsOf(state, ref).slice(0, 1).flatMap(chainOf).slice(1);
  return above.filter((element, i) => i < 4 || i >= above.length - 4 || element instanceof HTMLFormElement).map((element) => referTo(state, element));
}
