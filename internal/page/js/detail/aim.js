// Where to try a click, and what really takes one.

import { chainOf, matches, rootOf, shadowOf, stackAt } from '../dom.js';
import { pointIn } from './boxes.js';

/**
 * @typedef {import('./boxes.js').Box} Box
 * @typedef {import('./boxes.js').Point} Point
 */

/** Where a click is tried, as fractions of the width and the height. */
const SAMPLES = [[0.5, 0.5], [0.3, 0.5], [0.7, 0.5], [0.1, 0.25], [0.1, 0.75], [0.5, 0.1], [0.5, 0.9], [0.9, 0.75], [0.9, 0.25]];

/**
 * Follows a hit into the shadow roots that hide what really takes it.
 * @param {Element} hit
 * @param {Point} point
 * @returns {Element}
 */
export function innermost(hit, [x, y]) {
  const root = shadowOf(hit);
  const inner = root && stackAt(root, x, y).find((element) => rootOf(element) === root);
  return inner ? innermost(inner, [x, y]) : hit;
}

/**
 * Whether a click on hit focuses the element: it is inside it, or in its label.
 * @param {Element} hit
 * @param {Element} element
 */
export function leadsTo(hit, element) {
  const chain = chainOf(hit);
  if (chain.includes(element)) return true;
  const taker = chain.find((above) => matches(above, 'label,a[href],button,input,select,textarea,details,iframe,embed'));
  return taker instanceof HTMLLabelElement && taker.control === element;
}

/**
 * The points to try in a box, its centre first. They are whole, as a mouse's are.
 * @param {Box} box
 */
export function samplesIn(box) {
  return SAMPLES.map(([across, down]) => /** @type {Point} */ (pointIn(box, across, down).map((value, axis) => Math.max(Math.floor(value), Math.ceil(box[axis])))));
}
