// Whether scrolling can free an element from what covers it.

import { chainOf, stackAt } from '../dom.js';
import { innermost, leadsTo } from './aim.js';
import { boundsOf, contains, pointIn } from './boxes.js';
import { clipsOf, separates, through } from './clips.js';

/**
 * @typedef {import('./boxes.js').Box} Box
 * @typedef {import('./boxes.js').Point} Point
 * @typedef {import('./clips.js').Clip} Clip
 * @typedef {import('./hits.js').Subject} Subject
 */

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
export function escapes(subject, elements) {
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
