// A combobox may clear its input after a pick, and show the choice beside it.

import { chainOf, get, isRendered, matches, query } from '../dom.js';
import { boundsOf } from '../detail/boxes.js';
import { isThin } from '../detail/editor.js';
import { BUTTON, comboboxOf, FILLERS } from '../fields.js';

const NO_CHOICE = `label,legend,select,textarea,script,style,[role~=listbox i],[role~=option i],[role~=status i],[role~=alert i],[aria-live],${BUTTON}`;

/**
 * Whether text is drawn fainter than the field's own would be, as a placeholder is.
 * @param {Element} element
 */
function isFaint(element) {
  const { color, opacity } = getComputedStyle(element);
  const [red, green, blue, alpha = 1] = (color.match(/[\d.]+/g) ?? []).map(Number);
  const lightness = (red + green + blue) / 3;
  return alpha * Number(opacity) < 0.6 || (color.startsWith('rgb') && lightness > 110 && lightness < 205 && Math.max(red, green, blue) - Math.min(red, green, blue) < 45);
}

/**
 * The texts that a combobox shows in its own box, other than its label, list and buttons.
 * @param {import('../scan/walk.js').Walk} walk
 * @param {Element} field
 * @returns {{text: string, faint: boolean}[]}
 */
export function textsBeside(walk, field) {
  const combobox = comboboxOf(field);
  if (!combobox) return [];
  const chain = chainOf(field);
  // The box is the nearest element that draws one, and holds no other field.
  const isBox = (/** @type {Element} */ element) => {
    const { borderBottomWidth, boxShadow, backgroundColor } = getComputedStyle(element);
    return !isThin(element) && (parseFloat(borderBottomWidth) > 0 || boxShadow !== 'none' || backgroundColor !== 'rgba(0, 0, 0, 0)');
  };
  const others = walk.fields.filter((other) => other !== field && other !== combobox && isRendered(other) && !isThin(other));
  const near = chain.slice(matches(field, 'input') ? 1 : 0, 5).filter((element) => !matches(element, 'body,html,form,label') && !others.some((other) => Node.prototype.contains.call(element, other)));
  const box = near.find((element) => isBox(element) || (element === combobox && element !== field)) ?? near.at(0);
  if (!box) return [];
  const [, top, , bottom] = boundsOf(field);
  return [box, ...query(box, '*')].slice(0, 500).flatMap((element) => {
    const text = [...get(element, 'childNodes')].map((node) => (node instanceof Text ? node.data : '')).join('').replace(FILLERS, '').trim();
    const inner = chainOf(element);
    if (!text || !isRendered(element) || isThin(element) || inner.slice(0, inner.indexOf(box)).some((part) => matches(part, NO_CHOICE))) return [];
    // With no box drawn around both, only what shares the field's line belongs to it.
    const bounds = boundsOf(element);
    return isBox(box) || box === combobox || (bounds[1] < bottom && bounds[3] > top) ? [{ text, faint: isFaint(element) }] : [];
  });
}
