// Signs that an app has not taken a field's text.

import { attribute, get, isRendered, matches, related } from '../dom.js';
import { boundsOf, isEmpty } from '../detail/boxes.js';
import { comboboxOf, isTextControl } from '../fields.js';
import { isTrue } from '../states.js';

const FLAGS = ['valueMissing', 'typeMismatch', 'patternMismatch', 'tooLong', 'tooShort', 'rangeUnderflow', 'rangeOverflow', 'stepMismatch', 'badInput', 'customError'];

/**
 * @param {Element} field
 * @returns {string[]} Each is a redact.Validity.
 */
export function validityOf(field) {
  const native = isTextControl(field) || field instanceof HTMLSelectElement;
  const flags = FLAGS.filter((flag) => native && field.willValidate && Reflect.get(field.validity, flag));
  const isMarked = [field, comboboxOf(field)].some((element) => element && !/^(false|)$/i.test(attribute(element, 'aria-invalid')?.trim() ?? ''));
  return [...flags.map((flag) => flag.replace(/[A-Z]/, (capital) => `_${capital.toLowerCase()}`)), ...(isMarked ? ['aria_invalid'] : [])];
}

/**
 * Whether the field's list of suggestions is open.
 * @param {Element} field
 */
export function isChoicePending(field) {
  const owners = [field, comboboxOf(field) ?? field];
  const lists = owners.flatMap((owner) => [...related(owner, 'aria-controls'), ...related(owner, 'aria-owns'), ...(get(owner, 'ariaControlsElements') ?? [])]);
  const isOpen = (/** @type {Element} */ list) => isRendered(list) && !isEmpty(boundsOf(list));
  if (field instanceof HTMLSelectElement || owners.some((owner) => matches(owner, '[aria-expanded=false i]'))) return false;
  // Some widgets name a list that is only for screen readers, so the state alone is enough.
  if (owners.some((owner) => isTrue(owner, 'aria-expanded'))) return lists.length === 0 || lists.some(isRendered);
  return lists.some((list) => isOpen(list) && matches(list, '[role~=listbox i]:has([role~=option i])'));
}
