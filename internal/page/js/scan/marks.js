// The browser gives an element's node id along with its attributes, or else along
// with its listeners. So an element is marked, for a moment, with a listener for an
// event that never comes. The page cannot see a listener from this world.

import { query } from '../dom.js';
import { elementsOf } from '../state.js';

/** @typedef {import('../state.js').State} State */

/**
 * @param {State} state
 * @param {string} type
 * @param {Element[]} elements
 */
export function markElements(state, type, elements) {
  // The marks go by themselves if the call ends before it can remove them.
  const LIFE = 10000;
  const signal = AbortSignal.any([(state.marks ??= new AbortController()).signal, AbortSignal.timeout(LIFE)]);
  const ignore = () => {};
  for (const element of elements) EventTarget.prototype.addEventListener.call(element, type, ignore, { signal, passive: true });
}

/**
 * Marks a reference's first element, and returns it.
 * @param {State} state
 * @param {string} type
 * @param {number} ref
 */
export function markOne(state, type, ref) {
  const elements = elementsOf(state, ref).slice(0, 1);
  markElements(state, type, elements);
  return elements.at(0);
}

/**
 * @param {State} state
 * @param {string} type
 */
export function markAll(state, type) {
  markElements(state, type, state.walk.roots.flatMap((root) => [...query(root, '*')]));
}

/** @param {State} state */
export function unmark(state) {
  state.marks?.abort();
  state.marks = undefined;
}
