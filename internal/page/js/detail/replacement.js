// Finds the widget that has taken a hidden control's place. It never guesses: a
// neighbour that is simply another field is no replacement.

import { attribute, get, insideTest, isRendered, labelsOf, matches, query, related } from '../dom.js';
import { BUTTON, COMBOBOX, hasEditContext, isEditable, isTextControl } from '../fields.js';
import { editorOf, isPutAway, isThin } from './editor.js';

/** @typedef {import('../scan/walk.js').Walk} Walk */

/** @param {Element} element */
function isEditorLike(element) {
  if (element instanceof HTMLIFrameElement) return Boolean(element.contentDocument?.body?.isContentEditable);
  return isEditable(element) || hasEditContext(element) || editorOf(element) !== undefined;
}

/**
 * Whether a field has a name or a label that is not the source's.
 * @param {Element} field
 * @param {Element} source
 * @param {Element} widget
 */
function hasOwnIdentity(field, source, widget) {
  const inherited = labelsOf(source);
  // Some widgets point the source's label, which comes before it, at themselves.
  const isInherited = (/** @type {Element} */ label) => inherited.includes(label) || (inherited.length === 0 && get(source, 'previousElementSibling') === label);
  const labels = [...labelsOf(field), ...related(field, 'aria-labelledby'), ...query(widget, 'label')].filter((label) => label instanceof Element);
  const spoken = attribute(field, 'aria-label');
  const isRenamed = field === widget && spoken !== null && ![attribute(source, 'aria-label'), ...inherited.map((label) => label.textContent?.trim())].includes(spoken);
  return Boolean(attribute(field, 'name') && isTextControl(field)) || isRenamed ||
    labels.some((label) => !isInherited(label) && !insideTest(field)(label) && isRendered(label) && !isThin(label));
}

/**
 * Whether a field in a neighbour of the source is the kind that replaces such a source.
 * @param {Element} field
 * @param {Element} source
 * @param {Element} widget
 */
function replaces(field, source, widget) {
  if (hasOwnIdentity(field, source, widget)) return false;
  if (source instanceof HTMLTextAreaElement) return isEditorLike(field);
  if (matches(field, COMBOBOX)) return true;
  if (source instanceof HTMLSelectElement) return false;
  // An input that nothing identifies, among buttons of its own, is a widget's part.
  const isAnonymous = labelsOf(field).length === 0 && !matches(field, '[id],[aria-label],[aria-labelledby]');
  return isEditorLike(field) || (isAnonymous && isTextControl(field) && query(widget, BUTTON).length > 0);
}

/**
 * The nearest sibling on one side that shows.
 * @param {Element} element
 * @param {'nextElementSibling' | 'previousElementSibling'} side
 */
function neighbourOf(element, side) {
  let sibling = get(element, side);
  while (sibling && matches(sibling, 'script,style,template')) sibling = get(sibling, side);
  return sibling;
}

/**
 * The fields and frames of the widget that has replaced a hidden control.
 * @param {Walk} walk
 * @param {Element} source
 */
export function replacementOf(walk, source) {
  const before = neighbourOf(source, 'previousElementSibling');
  const earlier = before && neighbourOf(before, 'previousElementSibling');
  // A widget that follows another hidden control is that one's.
  for (const widget of [neighbourOf(source, 'nextElementSibling'), earlier && isPutAway(earlier) ? null : before]) {
    const inside = widget ? [...walk.fieldsIn(widget), ...walk.owners.filter(insideTest(widget))].filter((field) => isRendered(field) && !matches(field, '[aria-hidden=true i]')) : [];
    const fitting = inside.filter((field) => widget && replaces(field, source, widget));
    if (fitting.length > 0) return fitting;
  }
  return [];
}
