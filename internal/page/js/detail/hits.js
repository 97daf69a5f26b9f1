// Whether a click reaches an element, now or after scrolling.

import { chainOf, matches, rootOf, shadowOf, stackAt } from '../dom.js';
import { takesText } from '../fields.js';
import { boundsOf, contains, isInTopLayer, pointIn } from './boxes.js';
import { clipsOf, through } from './clips.js';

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
const SAMPLES = [[0.5, 0.5], [0.3, 0.5], [0.7, 0.5], [0.1, 0.25], [0.1, 0.75], [0.5, 0.1], [0.5, 0.9], [0.9, 0.75], [0.9, 0.25]];

/**
 * The points to try in a box, its centre first. They are whole, as a mouse's are.
 * @param {Box} box
 */
export function samplesIn(box) {
  return SAMPLES.map(([across, down]) => /** @type {Point} */ (pointIn(box, across, down).map((value, axis) => Math.max(Math.floor(value), Math.ceil(box[axis])))));
}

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
    if (escapes(subject, covers)) return { ...result, cover: covers[0], scrollsFree: true };
    stuck = covers;
  }
  return { ...result, cover: blocked[0].covers[0] };
}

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
