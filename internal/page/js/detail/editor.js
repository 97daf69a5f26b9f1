// Code editors and terminals catch keys in an element that nobody sees, and draw
// the text elsewhere.

import { chainOf, hasBox, isRendered, matches, parentOf, query } from '../dom.js';
import { hasEditContext } from '../fields.js';
import { areaOf, boundsOf } from './boxes.js';

/**
 * Whether an element is too thin to show text.
 * @param {Element} element
 */
export function isThin(element) {
  const [left, top, right, bottom] = boundsOf(element);
  return right - left < 5 || bottom - top < 5;
}

/**
 * Whether an element is where an editor draws its text, or invites a click to type.
 * @param {Element} element
 */
function isSurface(element) {
  const { cursor, whiteSpaceCollapse } = getComputedStyle(element);
  return hasBox(element) && !matches(element, 'input,textarea') && (cursor === 'text' || whiteSpaceCollapse === 'preserve' || matches(element, 'canvas'));
}

/**
 * The visible editor that an element catches keys for, if it is such a catcher.
 * @param {Element} element
 */
export function editorOf(element) {
  if (!(element instanceof HTMLTextAreaElement || hasEditContext(element)) || !hasBox(element, { contentVisibilityAuto: true })) return undefined;
  const near = chainOf(element).slice(0, 5);
  const lifted = near.slice(0, 3).findIndex((above) => /absolute|fixed/.test(getComputedStyle(above).position));
  const editor = lifted < 0 ? undefined : near.slice(lifted + 1).find((above) => !isThin(above));
  if (!editor || matches(editor, 'body,html,form')) return undefined;
  const { opacity, color, zIndex } = getComputedStyle(element);
  const isBlank = opacity === '0' || /^rgba\(.*, 0\)$/.test(color) || (hasEditContext(element) && !element.firstChild);
  // A see-through textarea that fills an editor lies over a coloured copy of its own text.
  const isUnseen = isThin(element) || Number(zIndex) < 0 || (isBlank && areaOf(boundsOf(element)) < areaOf(boundsOf(editor)) / 2);
  return isUnseen && (hasEditContext(element) || [editor, ...query(editor, '*')].slice(0, 2000).some(isSurface)) ? editor : undefined;
}

/**
 * Whether a native control is hidden while what is around it is not, as one is when
 * a widget has taken its place.
 * @param {Element} element
 */
export function isPutAway(element) {
  const parent = parentOf(element);
  if (!matches(element, 'input,textarea,select') || !parent || !(isRendered(parent) || getComputedStyle(parent).display === 'contents')) return false;
  return !isRendered(element) || (hasBox(element, { contentVisibilityAuto: true }) && isThin(element) && !editorOf(element));
}
