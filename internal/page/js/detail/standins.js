// Finds the fields that an element stands for. It never guesses: a neighbour that
// is simply another field is no stand-in.

import { attribute, get, hasBox, insideTest, isRendered, labelledBy, labelsOf, matches, parentOf, query, related } from '../dom.js';
import { hasEditContext, isEditable, isTextControl, takesText } from '../fields.js';
import { isTrue } from '../states.js';
import { BUTTON } from './cover.js';
import { editorOf, isThin } from './editor.js';

/** @typedef {import('../scan/walk.js').Walk} Walk */

export const COMBOBOX = '[role~=combobox i],[aria-autocomplete=list i],[aria-autocomplete=both i]';

/**
 * Whether a native control is hidden while what is around it is not, as one is when
 * a widget has taken its place.
 * @param {Element} element
 */
function isPutAway(element) {
  const parent = parentOf(element);
  if (!matches(element, 'input,textarea,select') || !parent || !(isRendered(parent) || getComputedStyle(parent).display === 'contents')) return false;
  return !isRendered(element) || (hasBox(element, { contentVisibilityAuto: true }) && isThin(element) && !editorOf(element));
}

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
function replacementOf(walk, source) {
  if (!isPutAway(source)) return [];
  const before = neighbourOf(source, 'previousElementSibling');
  const earlier = before && neighbourOf(before, 'previousElementSibling');
  // A widget that follows another hidden control is that one's.
  for (const widget of [neighbourOf(source, 'nextElementSibling'), earlier && isPutAway(earlier) ? null : before]) {
    const inside = widget ? [...walk.fields, ...walk.owners].filter(insideTest(widget)).filter((field) => isRendered(field) && !matches(field, '[aria-hidden=true i]')) : [];
    const fitting = inside.filter((field) => widget && replaces(field, source, widget));
    if (fitting.length > 0) return fitting;
  }
  return [];
}

/**
 * The search field in the open list of a combobox that takes no text itself.
 * @param {Walk} walk
 * @param {Element} combobox
 */
function searchFieldsOf(walk, combobox) {
  const listsOf = (/** @type {Element} */ element) => [...related(element, 'aria-controls'), ...related(element, 'aria-owns')];
  const lists = matches(combobox, '[aria-expanded=true i]') ? listsOf(combobox) : [];
  return lists.flatMap((list) => {
    const isInList = insideTest(list);
    return walk.fields.filter((field) => takesText(field) && (isInList(field) || listsOf(field).includes(list)));
  });
}

/**
 * The fields that an element may stand for, and the frames' elements whose fields it may.
 * @param {Walk} walk
 * @param {Element} element
 * @returns {Element[]}
 */
export function standInsOf(walk, element) {
  const replacement = replacementOf(walk, element);
  if (replacement.length > 0) return replacement.flatMap((field) => standInsOf(walk, field));
  if (takesText(element) || element instanceof HTMLSelectElement || walk.owners.includes(element)) return [element];
  const isField = walk.fields.includes(element);
  const control = !isField && labelledBy(element);
  if (control && control !== element) return standInsOf(walk, control).filter((field) => walk.fields.includes(field) || walk.owners.includes(field));
  const inside = [...walk.fields, ...walk.owners].filter(insideTest(element)).filter((field) => field !== element);
  // A combobox around a field, or with one in its list, stands for that field.
  const fields = [...inside, ...searchFieldsOf(walk, element)].flatMap((field) => (takesText(field) || !matches(field, COMBOBOX) ? [field] : standInsOf(walk, field)));
  if (isField) {
    // A part that only displays the choice is no field to move to.
    const inner = fields.filter((field) => takesText(field) || !isTrue(field, 'aria-readonly'));
    return inner.some(isRendered) ? inner : [element];
  }
  // A line of a code editor stands for the editor's key catcher.
  return fields.length > 0 ? fields : walk.fields.filter((field) => { const editor = editorOf(field); return editor && insideTest(editor)(element); });
}
