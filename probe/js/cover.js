// Whether a click reaches an element, now or after scrolling.

import { boundsOf, contains, pointIn } from './boxes.js';
import { clipsOf, through } from './clips.js';
import { chainOf, get, matches, shadowOf, stackAt } from './dom.js';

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

/** Where a click is tried, as fractions of the width and the height. */
const SAMPLES = [[0.5, 0.5], [0.1, 0.25], [0.9, 0.75], [0.1, 0.75], [0.9, 0.25]];

/**
 * Follows a hit into the shadow roots that hide what really takes it.
 * @param {Element} hit
 * @param {Point} point
 * @returns {Element}
 */
function innermost(hit, [x, y]) {
  const root = shadowOf(hit);
  const inner = root && stackAt(root, x, y).find((element) => get(element, 'getRootNode').call(element) === root);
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
 * Whether scrolling a clip moves the subject and another element apart.
 * @param {Clip} clip
 * @param {Clip[]} others The other element's clips.
 */
function separates(clip, others) {
  const same = others.find((other) => other.node === clip.node && other.range);
  return Boolean(clip.range) && (!same || same.sticky !== clip.sticky);
}

/**
 * Whether scrolling can carry a cover away while the subject stays still.
 * @param {Subject} subject
 * @param {Box} bounds The cover's.
 * @param {Clip[]} clips The cover's.
 */
function slidesOff(subject, bounds, clips) {
  const centre = pointIn(subject.shown, 0.5, 0.5);
  const carries = (/** @type {Clip} */ clip) => {
    const own = subject.clips.find((other) => other.node === clip.node);
    return own && !clip.sticky && (!own.range || own.sticky);
  };
  return clips.some((clip) => clip.range && carries(clip) && !contains(bounds.map((side, i) => side + (clip.range?.[(i + 2) % 4] ?? 0)), centre));
}

/**
 * Whether a person can scroll the subject out from under its covers.
 * @param {Subject} subject
 * @param {Element[]} elements What is above it at one point.
 */
function escapes(subject, elements) {
  const clipsAround = (/** @type {Element} */ element) => clipsOf(chainOf(element), subject.scrolls);
  const covers = elements
    .map((element) => ({ bounds: boundsOf(element), clips: clipsAround(element), ancestor: subject.chain.includes(element) }))
    .filter(({ bounds, clips }) => !slidesOff(subject, bounds, clips));
  if (covers.length === 0) return true;
  // An ancestor is above the subject through a pseudo-element, whose bounds are unknown.
  if (covers.some((cover) => cover.ancestor)) return false;

  const movers = subject.clips.filter((clip) => covers.every((cover) => separates(clip, cover.clips)));
  const reach = through(subject.reach, subject.clips, (clip) => movers.includes(clip)).box ?? subject.shown;
  const isOpen = (/** @type {Point} */ point) => !covers.some((cover) => contains(cover.bounds, point));
  if (movers.length === 0 && reach.every((side, i) => Math.abs(side - subject.shown[i]) < 1)) {
    // Only the part in view is known to be covered. Most of the subject may lie beyond it.
    const centre = pointIn(subject.reach, 0.5, 0.5);
    const reachable = through([...centre, centre[0] + 1, centre[1] + 1], subject.clips, () => true).box;
    return !contains(subject.shown, centre) && reachable !== null && isOpen(centre);
  }

  // Elsewhere in reach there may be another cover, which stays while the subject moves.
  const isClear = (/** @type {Point} */ point) => {
    const stack = stackAt(subject.chain[0], ...point);
    if (stack.length === 0 || leadsTo(stack[0], subject.chain[0]) || subject.chain.includes(stack[0])) return stack.length > 0;
    const top = innermost(stack[0], point);
    const clips = clipsAround(top);
    if (movers.some((clip) => !separates(clip, clips))) return true;
    const raised = chainOf(top).some((element) => !subject.chain.includes(element) && Number(getComputedStyle(element).zIndex) > 0);
    return !raised && !stack.some((element) => subject.chain.includes(element) && element !== subject.chain.at(-1));
  };
  const fractions = [0.5, 0.02, 0.98, 0.15, 0.85, 0.3, 0.7];
  return [0.5, 0.1, 0.9].some((across) => fractions.map((down) => pointIn(reach, across, down)).some((point) => isOpen(point) && isClear(point)));
}

/**
 * Hit-tests the part of a subject that is in view.
 * @param {Subject} subject
 * @returns {'reached' | 'covered' | 'absent'} It is absent if it is under none of the points.
 */
export function hitTest(subject) {
  const [element] = subject.chain;
  // Asking for the topmost alone takes half the time, and settles a healthy field.
  const root = get(element, 'getRootNode').call(element);
  if (Object.getPrototypeOf(root).elementFromPoint.call(root, ...pointIn(subject.shown, 0.5, 0.5)) === element) return 'reached';
  /** @type {Element[] | undefined} */
  let stuck;
  for (const [across, down] of SAMPLES) {
    const point = pointIn(subject.shown, across, down);
    const stack = stackAt(element, ...point);
    if (stack.length > 0 && leadsTo(stack[0], element)) return 'reached';
    const depth = stack.indexOf(element);
    if (depth < 0) continue;
    const covers = stack.slice(0, depth).map((hit) => (subject.chain.includes(hit) ? hit : innermost(hit, point)));
    if (stuck?.every((cover) => covers.includes(cover))) continue;
    if (escapes(subject, covers)) return 'reached';
    stuck = covers;
  }
  return stuck ? 'covered' : 'absent';
}
