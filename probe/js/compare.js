// CheckFill's work in the page. Only closed-list words and counts come back.

import { chainOf, isInDocument, labelledBy } from './dom.js';
import { isSensitive, isTextControl, takesText } from './fields.js';
import { focusedIn, takeText } from './locate.js';
import { isKeyCatcher, read } from './text.js';

/**
 * @typedef {import('./locate.js').Held} Held
 * @typedef {import('./locate.js').Scan} Scan
 */

/** The relations under which a field holds all that was wanted. */
const HOLDS = ['equal', 'whitespace_differs', 'case_differs', 'reformatted', 'at_end', 'at_start', 'contained'];

/**
 * @param {string} rawText
 * @param {string} rawWant
 */
function relate(rawText, rawWant) {
  const [text, want] = [rawText.normalize(), rawWant.normalize()];
  const same = (/** @type {(value: string) => string} */ reduce) => reduce(text) === reduce(want);
  const fold = (/** @type {string} */ value) => value.toUpperCase().toLowerCase();
  const letters = (/** @type {string} */ value) => fold(value).replace(/[^\p{L}\p{N}\p{M}]+/gu, '');
  if (text === want) return 'equal';
  if (text === '' || (text.trim() === '' && want.trim() !== '')) return 'empty';
  if (same((value) => value.replace(/\s+/g, ''))) return 'whitespace_differs';
  if (same(fold)) return 'case_differs';
  // A limit can fall between a letter and its accent.
  if (want.startsWith(text) || rawWant.startsWith(rawText)) return 'cut_short';
  if (same(letters) && letters(want) !== '') return 'reformatted';
  if (want === '') return 'different';
  if (text.endsWith(want)) return 'at_end';
  if (text.startsWith(want)) return 'at_start';
  return text.includes(want) ? 'contained' : 'different';
}

/** @param {string} text */
function paragraphs(text) {
  return text === '' ? 0 : text.split('\n').length;
}

/**
 * Compares one field, or returns null if any of it is sensitive.
 * @param {Scan} scan
 * @param {Element} field
 * @param {string} wanted
 */
function compareField(scan, field, wanted) {
  if (isSensitive(field, scan.rules)) return null;
  const control = isTextControl(field);
  const readable = control || takesText(field) || (scan.fields.includes(field) && !(field instanceof HTMLSelectElement || field instanceof HTMLInputElement));
  if (!readable) return { relation: 'unreadable' };
  const { text, caret, partial, masked } = read(field, scan.rules);
  if (masked) return null;
  // Editors keep typed spaces from collapsing by making some of them no-break.
  const plain = (/** @type {string} */ value) => (control ? value : value.replace(/\u00a0/g, ' ').replace(/[\u200b\ufeff]/g, ''));
  const want = plain(wanted.replace(/\r\n?/g, '\n'));
  const relation = relate(plain(text), want);
  if (partial || (relation !== 'equal' && field instanceof HTMLTextAreaElement && isKeyCatcher(field))) return { relation: 'unreadable' };
  const place = caret < 0 ? 'none' : caret >= text.length ? 'end' : caret === 0 ? 'start' : 'middle';
  return { relation, structure: { paragraphs_wanted: paragraphs(want), paragraphs_found: paragraphs(text), caret: place } };
}

/**
 * The field that a target stands for: itself, a label's control, or the one field
 * in a wrapper. Drivers fill through labels and wrappers in the same way.
 * @param {Scan} scan
 * @param {Element} target
 */
function fieldFor(scan, target) {
  if (takesText(target)) return target;
  const control = labelledBy(target);
  if (control && !scan.fields.includes(target)) return control;
  const inside = scan.fields.filter((field) => takesText(field) && chainOf(field).includes(target));
  return inside.length === 1 ? inside[0] : target;
}

/**
 * The field with the focus, if there is one.
 * @param {Scan} scan
 */
function focusedField(scan) {
  const active = focusedIn(scan);
  return active && (scan.fields.includes(active) || takesText(active)) ? active : null;
}

/**
 * Finds the fields to compare.
 * @param {Held} held
 * @param {boolean} hasTarget Whether this document's match is the target.
 * @param {boolean} hasFocus Whether the focus is in this document.
 */
function prepareFill({ scan }, hasTarget, hasFocus) {
  const target = hasTarget && isInDocument(scan.matched[0]) ? fieldFor(scan, scan.matched[0]) : null;
  const focused = hasFocus ? focusedField(scan) : null;
  let focus = 'none';
  if (focused && target && (target === focused || (!isTextControl(target) && takesText(target) && chainOf(target).includes(focused)))) focus = 'target';
  else if (focused) focus = isSensitive(focused, scan.rules) ? 'sensitive_field' : 'other_field';
  const status = !target ? 'detached' : isSensitive(target, scan.rules) ? 'sensitive' : 'found';
  return { status, focus, target, focused };
}

/**
 * Says what there is to compare, so that the wanted text is sent only if it will
 * be used.
 * @param {Held} held
 * @param {boolean} hasTarget
 * @param {boolean} hasFocus
 */
export function previewFill(held, hasTarget, hasFocus) {
  const { status, focus } = prepareFill(held, hasTarget, hasFocus);
  return { status, focus };
}

/**
 * Compares the target, and any other field that has the focus, with the text.
 * @param {Held} held
 * @param {string} text The wanted text's last piece.
 * @param {boolean} hasTarget
 * @param {boolean} hasFocus
 */
export function compareFill(held, text, hasTarget, hasFocus) {
  const want = takeText(held, text);
  const { status, focus, target, focused } = prepareFill(held, hasTarget, hasFocus);
  const own = target && compareField(held.scan, target, want);
  const other = focused && focus === 'other_field' ? compareField(held.scan, focused, want) : undefined;
  if (own?.structure && focus !== 'target') own.structure.caret = 'none';
  return {
    ...own,
    status: target && !own ? 'sensitive' : status,
    focus: other === null ? 'sensitive_field' : focus,
    landed_elsewhere: want.trim() !== '' && HOLDS.includes(other?.relation ?? ''),
  };
}
