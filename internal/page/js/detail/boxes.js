// Rectangles in viewport coordinates, as [left, top, right, bottom]. An index of
// 0 or 1 is an axis, and the same plus 2 is that axis's far side.

import { get, matches } from '../dom.js';

/**
 * @typedef {number[]} Box
 * @typedef {[number, number]} Point
 */

/**
 * @param {Element} element
 * @returns {Box}
 */
export function boundsOf(element) {
  const { left, top, right, bottom } = Element.prototype.getBoundingClientRect.call(element);
  return [left, top, right, bottom];
}

/**
 * Whether a box is too thin to click.
 * @param {Box} box
 */
export function isEmpty(box) {
  const THINNEST = 0.75;
  return !(box[2] - box[0] >= THINNEST && box[3] - box[1] >= THINNEST);
}

/**
 * @param {Box} a
 * @param {Box} b
 * @returns {Box}
 */
export function intersect(a, b) {
  return a.map((side, i) => (i < 2 ? Math.max(side, b[i]) : Math.min(side, b[i])));
}

/**
 * @param {Box} box
 * @param {Point} point
 */
export function contains(box, [x, y]) {
  return x >= box[0] && y >= box[1] && x < box[2] && y < box[3];
}

/**
 * The point at fractions of a box's width and height.
 * @param {Box} box
 * @param {number} across
 * @param {number} down
 * @returns {Point}
 */
export function pointIn(box, across, down) {
  return [box[0] + (box[2] - box[0]) * across, box[1] + (box[3] - box[1]) * down];
}

/**
 * The size of an element's border box before transforms.
 * @param {Element} element
 * @returns {Point}
 */
export function layoutSize(element) {
  if (element instanceof HTMLElement) return [get(element, 'offsetWidth'), get(element, 'offsetHeight')];
  return [element.clientWidth, element.clientHeight];
}

/** @param {Box} box */
export function areaOf(box) {
  return isEmpty(box) ? 0 : (box[2] - box[0]) * (box[3] - box[1]);
}

/** @returns {Box} */
export function viewportBox() {
  return [0, 0, innerWidth, innerHeight];
}

/**
 * @param {CSSStyleDeclaration} style
 * @param {boolean} replaced A frame or a control is transformed even when inline.
 */
export function isTransformed({ display, transform, scale, rotate }, replaced) {
  return (replaced || !['inline', 'contents'].includes(display)) && [transform, scale, rotate].some((value) => value && value !== 'none');
}

/**
 * The scale, rotation and skew that an element gives itself and its content.
 * @param {CSSStyleDeclaration} style
 */
export function ownMatrix({ rotate, scale, transform }) {
  const steps = [];
  if (rotate.endsWith('deg')) {
    const parts = rotate.split(' ');
    const angle = parts.pop();
    steps.push(parts.length === 3 ? `rotate3d(${parts},${angle})` : `rotate${parts[0] ?? ''}(${angle})`);
  }
  if (scale && scale !== 'none') {
    const [x, y = x, z = 1] = scale.split(' ');
    steps.push(`scale3d(${x},${y},${z})`);
  }
  if (transform.startsWith('matrix')) steps.push(transform);
  return new DOMMatrix(steps.join(' '));
}

/**
 * Whether an element is drawn above the page, free of its ancestors' clips.
 * @param {Element} element
 */
export function isInTopLayer(element) {
  return matches(element, ':modal,:popover-open');
}
