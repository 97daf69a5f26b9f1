// The browser gives an element's node id along with its attributes, or else along
// with its listeners. So an element is marked, for a moment, with a listener for an
// event that never comes. The page cannot see a listener from this world.

import { elementsOf } from '../state.js';

/** @typedef {import('../state.js').State} State */

/**
 * Marks a reference's first element, and returns it.
 * @param {State} state
 * @param {string} type
 * @param {number} ref
 */
export function mark(state, type, ref) {
  // A mark goes by itself if the call ends before it can remove it.
  const LIFE = 10000;
  const element = elementsOf(state, ref).at(0);
  const signal = AbortSignal.any([(state.marks ??= new AbortController()).signal, AbortSignal.timeout(LIFE)]);
  if (element) EventTarget.prototype.addEventListener.call(element, type, () => {}, { signal });
  return element;
}

/** @param {State} state */
export function unmark(state) {
  state.marks?.abort();
}
