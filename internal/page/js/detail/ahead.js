// Whether an element that is out of view would be covered once it was scrolled to.

import { chainOf } from '../dom.js';
import { innermost } from './aim.js';
import { isInTopLayer, pointIn } from './boxes.js';
import { clipsOf, separates } from './clips.js';

/**
 * @typedef {import('./boxes.js').Box} Box
 * @typedef {import('./hits.js').Subject} Subject
 */

/**
 * How high an element is drawn among what its nearest ancestor in common with
 * another holds, and the element that decides it.
 * @param {Element[]} chain
 * @param {Element[]} other
 * @returns {[number, Element]}
 */
function levelOf(chain, other) {
  const own = chain.filter((element) => !other.includes(element)).reverse();
  if (own.some(isInTopLayer)) return [Infinity, chain[0]];
  const stacks = (/** @type {CSSStyleDeclaration} */ { position, zIndex, opacity, transform, isolation }) =>
    /fixed|sticky/.test(position) || (position !== 'static' && zIndex !== 'auto') || opacity !== '1' || transform !== 'none' || isolation !== 'auto';
  const layer = own.find((element) => stacks(getComputedStyle(element))) ?? own.findLast((element) => getComputedStyle(element).position !== 'static');
  return layer ? [Number(getComputedStyle(layer).zIndex) || 0, layer] : [-0.5, chain[0]];
}

/**
 * Whether one element is drawn over another where they meet. The browser's hit test
 * says so only of what is in view.
 * @param {Element[]} upper Its chain.
 * @param {Element[]} lower
 */
function isDrawnOver(upper, lower) {
  const [[high, top], [low, bottom]] = [levelOf(upper, lower), levelOf(lower, upper)];
  if (high !== low) return high > low;
  const order = Node.prototype.compareDocumentPosition.call(bottom, top);
  return high >= 0 && Boolean(order & (Node.DOCUMENT_POSITION_FOLLOWING | Node.DOCUMENT_POSITION_DISCONNECTED));
}

/**
 * Finds a cover that stays put over all of the area that scrolling can bring a
 * subject into.
 * @param {Pick<Subject, 'chain' | 'clips' | 'scrolls'>} subject It is out of view.
 * @param {Box} area
 */
export function coverAhead({ chain, clips, scrolls }, area) {
  /** @type {Set<Element>} */
  const covers = new Set();
  for (const point of [0.5, 0.02, 0.98, 0.25, 0.75].flatMap((down) => [0.5, 0.1, 0.9].map((across) => pointIn(area, across, down)))) {
    const hit = Document.prototype.elementFromPoint.call(document, ...point);
    const top = hit && innermost(hit, point);
    if (!top || chain.includes(top)) return undefined;
    if (covers.has(top)) continue;
    const above = chainOf(top);
    if (!isDrawnOver(above, chain)) return undefined;
    const theirs = clipsOf(above, scrolls);
    if (!clips.every((clip) => !clip.range || separates(clip, theirs))) return undefined;
    covers.add(top);
  }
  return [...covers][0];
}
