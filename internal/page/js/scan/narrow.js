// Makes new references from old ones, for Nth and Within.

import { insideTest } from '../dom.js';
import { elementsOf, referTo, referToSearch } from '../state.js';
import { foundAt } from './scan.js';

/** @typedef {import('../state.js').State} State */

/**
 * @param {State} state
 * @param {number} ref
 * @param {number} index
 */
export function nth(state, ref, index) {
  return foundAt(state, referToSearch(state, () => elementsOf(state, ref).slice(index, index + 1)));
}

/**
 * Keeps what is inside the first element of scope, and lists the frames in or at it.
 * @param {State} state
 * @param {number} ref
 * @param {number} scope
 */
export function within(state, ref, scope) {
  const [outer] = elementsOf(state, scope);
  if (!outer) return null;
  const inside = () => {
    const [now] = elementsOf(state, scope);
    return now ? elementsOf(state, ref).filter(insideTest(now)).filter((element) => element !== now) : [];
  };
  return { found: foundAt(state, referToSearch(state, inside)), frames: state.walk.owners.filter(insideTest(outer)).map((owner) => referTo(state, owner)) };
}
