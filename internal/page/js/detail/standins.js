// Finds the fields that an element stands for.

import { insideTest, isRendered, labelledBy, matches, related } from '../dom.js';
import { COMBOBOX, takesText } from '../fields.js';
import { isTrue } from '../states.js';
import { editorOf, isPutAway } from './editor.js';
import * as widgets from './replacement.js';

/** @typedef {import('../scan/walk.js').Walk} Walk */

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
  const replacement = isPutAway(element) ? widgets.replacementOf(walk, element) : [];
  if (replacement.length > 0) return replacement.flatMap((field) => standInsOf(walk, field));
  if (takesText(element) || element instanceof HTMLSelectElement || walk.owners.includes(element)) return [element];
  const own = walk.fieldsIn(element);
  const isField = own.includes(element);
  const control = !isField && labelledBy(element);
  if (control && control !== element) return standInsOf(walk, control).filter((field) => walk.fieldsIn(field).includes(field) || walk.owners.includes(field));
  const inside = [...own, ...walk.owners.filter(insideTest(element))].filter((field) => field !== element);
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
