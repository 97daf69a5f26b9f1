// Rectangles in viewport coordinates, as [left, top, right, bottom]. An index of
// 0 or 1 is an axis, and the same plus 2 is that axis's far side.

import { get, matches } from './dom.js';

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

/**
 * The scale, rotation and skew that an element gives itself and its content.
 * @param {CSSStyleDeclaration} style
 */
function ownMatrix({ rotate, scale, transform }) {
  const steps = [];
  if (/^\S+deg$/.test(rotate)) steps.push(`rotate(${rotate})`);
  if (scale && scale !== 'none') steps.push(`scale(${scale.split(' ').slice(0, 2)})`);
  if (transform.startsWith('matrix')) steps.push(transform);
  return new DOMMatrix(steps.join(' '));
}

/**
 * Returns a function that maps a box from an element's own coordinates, with its
 * border box's corner as the origin, to the viewport's. Any affine transform
 * keeps a box's centre at the centre of its bounds, which fixes the offset.
 * @param {Element[]} chain The element, then its ancestors.
 * @returns {(box: Box) => Box}
 */
export function mapperOf(chain) {
  let matrix = new DOMMatrix().scale(get(chain[0], 'currentCSSZoom') ?? 1);
  for (const element of chain) {
    const style = getComputedStyle(element);
    // A frame is a replaced element, and so is transformed even when inline.
    const applies = element === chain[0] || !['inline', 'contents'].includes(style.display);
    if (applies && [style.transform, style.scale, style.rotate].some((value) => value !== 'none')) {
      matrix = ownMatrix(style).multiply(matrix);
    }
    if (isInTopLayer(element)) break;
  }
  const { a, b, c, d } = matrix;
  const [width, height] = layoutSize(chain[0]);
  const [centreX, centreY] = pointIn(boundsOf(chain[0]), 0.5, 0.5);
  return (box) => {
    const [x, y] = pointIn(box, 0.5, 0.5).map((value, axis) => value - [width, height][axis] / 2);
    const [w, h] = [(box[2] - box[0]) / 2, (box[3] - box[1]) / 2];
    const [midX, midY] = [centreX + a * x + c * y, centreY + b * x + d * y];
    const [reachX, reachY] = [Math.abs(a) * w + Math.abs(c) * h, Math.abs(b) * w + Math.abs(d) * h];
    return [midX - reachX, midY - reachY, midX + reachX, midY + reachY];
  };
}

/**
 * Whether an element is drawn above the page, free of its ancestors' clips.
 * @param {Element} element
 */
export function isInTopLayer(element) {
  return matches(element, ':modal,:popover-open');
}
