// Examines a target, and the elements that could be the field in its place.

import { chainOf, isRendered, matches } from '../dom.js';
import { takesText } from '../fields.js';
import { scanWith } from '../scan/scan.js';
import { elementsOf, referTo, referToSearch } from '../state.js';
import { isBehindModal } from '../states.js';
import { observe } from './observe.js';
import { standInsOf } from './standins.js';

/**
 * @typedef {import('../state.js').State} State
 * @typedef {import('./findings.js').Options & {forClick: boolean}} Options
 */

// docs/limits.md states these.
const MAX_MATCHES = 32;
const MAX_CANDIDATES = 8;

/**
 * How likely an element is to prove usable, by tests that cost little. 0 is best.
 * @param {State} state
 * @param {Element} element
 * @param {boolean} forClick
 */
function promiseOf(state, element, forClick) {
  if (!isRendered(element)) return 2;
  const isLocked = matches(element, ':disabled,[inert],[inert] *') || (!forClick && (!takesText(element) || matches(element, 'input[readonly],textarea[readonly]')));
  return Number(isLocked || isBehindModal(state.walk, chainOf(element)));
}

/**
 * Observes the most promising of the elements that list gives. Frames among them
 * are left for Go to enter.
 * @param {State} state
 * @param {() => Element[]} list
 * @param {Options} options
 * @param {Element} [first] An element that has been observed already.
 */
function observeCandidates(state, list, options, first) {
  const isFrame = (/** @type {Element} */ element) => !options.forClick && state.walk.owners.includes(element);
  const ranked = () => [...new Set(list())].map((element) => ({ element, promise: promiseOf(state, element, options.forClick) })).sort((a, b) => a.promise - b.promise);
  const all = ranked();
  const others = all.map((entry, i) => ({ ...entry, i })).filter(({ element }) => element !== first && !isFrame(element));
  return {
    firstIsCandidate: all.some(({ element }) => element === first && !isFrame(element)),
    candidates: others.slice(0, MAX_CANDIDATES).map(({ element, i }) => ({
      ref: referToSearch(state, () => ranked().slice(i, i + 1).map((entry) => entry.element), [element]),
      ...observe(state, element, options),
    })),
    more: others.slice(MAX_CANDIDATES).some(({ promise }) => promise === 0),
    frames: all.filter(({ element }) => isFrame(element) && isRendered(element)).map(({ element }) => referTo(state, element)),
  };
}

/**
 * Observes a reference's first element, and what it and the others stand for.
 * @param {State} state
 * @param {number} ref
 * @param {Options} options
 */
export function examine(state, ref, options) {
  const [first] = elementsOf(state, ref);
  if (!first) return {};
  const standIns = () => {
    const all = elementsOf(state, ref).filter((element, i) => i === 0 || isRendered(element));
    if (options.forClick) return all;
    // Resolving a wrapper costs a pass over the fields, and a field stands for itself.
    return all.flatMap((element, i) => (i < MAX_MATCHES ? standInsOf(state.walk, element) : takesText(element) ? [element] : []));
  };
  return {
    first: { ref: referToSearch(state, () => elementsOf(state, ref).slice(0, 1)), ...observe(state, first, options) },
    ...observeCandidates(state, standIns, options, first),
  };
}

/**
 * Observes the fields of a frame that a target stands for.
 * @param {State} state
 * @param {Options} options
 */
export function examineAll(state, options) {
  return observeCandidates(state, () => [...state.walk.fields, ...state.walk.owners], options);
}

/**
 * Does what scan does, and examines the first finder's matches too.
 * @param {State} state
 * @param {import('../scan/scan.js').Query} asked
 * @param {number[]} named
 * @param {Node[]} nodes
 */
export function scanAndExamine(state, asked, named, ...nodes) {
  return scanWith(state, asked, named, nodes, (_, [ref]) => ({ examined: asked.examine && examine(state, ref, asked.examine) }));
}
