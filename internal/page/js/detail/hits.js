// Whether a click reaches an element that is in view.

import { matches, rootOf, stackAt } from '../dom.js';
import { takesText } from '../fields.js';
import { innermost, leadsTo } from './aim.js';
import * as scrolling from './escape.js';

/**
 * @typedef {import('./boxes.js').Box} Box
 * @typedef {import('./boxes.js').Point} Point
 * @typedef {import('./clips.js').Clip} Clip
 *
 * @typedef {object} Subject An element, or a field inside a frame's element.
 * @property {Element[]} chain
 * @property {Clip[]} clips
 * @property {Box} reach Where it can appear before clips apply.
 * @property {Box} shown Its part that is in view now.
 * @property {boolean} scrolls
 */

/**
 * What a click at a point would meet on its way to an element, and beyond.
 * @param {Element[]} chain
 * @param {Point} point
 */
function stackOver(chain, point) {
  const [element] = chain;
  // Asking for the topmost alone takes half the time, and settles a healthy field.
  const root = rootOf(element);
  if (Object.getPrototypeOf(root).elementFromPoint.call(root, ...point) === element) return [element];
  const stack = stackAt(element, ...point);
  // A hit on slotted text is given as the host, though the click goes through the slot.
  const isSlottedText = root instanceof ShadowRoot && stack[0] === root.host && matches(element, ':has(slot)');
  return isSlottedText ? stack.slice(1) : stack;
}

/**
 * Hit-tests the part of a subject that is in view.
 * @param {Subject} subject
 * @param {Point[]} tries
 * @param {boolean} every Whether to go on once a point is found.
 * @returns {{points: Point[], firstIsCovered: boolean, cover?: Element, scrollsFree?: boolean}}
 *   The points that reach it, best first; or else what takes the click. With neither,
 *   it is under none of the points.
 */
export function hitTest(subject, tries, every) {
  const [element] = subject.chain;
  /** @type {[Point[], Point[]]} */
  const [direct, indirect] = [[], []];
  const blocked = [];
  for (const point of tries) {
    const stack = stackOver(subject.chain, point);
    if (stack.length > 0 && leadsTo(stack[0], element)) {
      // A label, or an island in an editor, is second best.
      (stack[0] === element || takesText(stack[0]) ? direct : indirect).push(point);
      if (!every && direct.length > 0) break;
    } else if (stack.includes(element)) {
      blocked.push({ point, covers: stack.slice(0, stack.indexOf(element)).map((hit) => (subject.chain.includes(hit) ? hit : innermost(hit, point))) });
    }
  }
  const result = { points: [...direct, ...indirect], firstIsCovered: blocked[0]?.point === tries[0] };
  if (result.points.length > 0 || blocked.length === 0) return result;
  /** @type {Element[] | undefined} */
  let stuck;
  for (const { covers } of blocked) {
    if (stuck?.every((cover) => covers.includes(cover))) continue;
    if (scrolling.escapes(subject, covers)) return { ...result, cover: covers[0], scrollsFree: true };
    stuck = covers;
  }
  return { ...result, cover: blocked[0].covers[0] };
}
