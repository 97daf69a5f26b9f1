// All that one call keeps between its steps in a document. It goes when the call
// releases its handle.

import { isInDocument } from './dom.js';

/**
 * @typedef {object} Reference Elements that Go knows by a number.
 * @property {Element[]} elements
 * @property {() => Element[]} [findAgain] Repeats the search that gave them.
 *
 * @typedef {object} State
 * @property {import('./scan/scan.js').Query} query
 * @property {import('./scan/walk.js').Walk} walk The latest.
 * @property {(Node | null)[]} nodes For each finder, the node that the caller named.
 * @property {Reference[]} references Number 0 refers to nothing.
 * @property {Map<Element, number>} numbers Each element's own reference, once it has one.
 * @property {import('./scan/exposure.js').Tree} tree
 * @property {import('./scan/closed.js').Hunt} [hunt]
 * @property {AbortController} [marks] Removes the listeners that mark added.
 */

/** @returns {Omit<State, 'query' | 'walk'>} The scan adds the rest. */
export function newState() {
  return { nodes: [], references: [{ elements: [] }], numbers: new Map(), tree: { primer: new Text(), roles: new Map(), hiders: new Set(), asked: new Set(), witnesses: [] } };
}

/**
 * Gives a number to the result of a search, which is repeated if the page replaces
 * what it found.
 * @param {State} state
 * @param {() => Element[]} find
 * @param {Element[]} elements
 */
export function referToSearch(state, find, elements = find()) {
  return state.references.push({ elements, findAgain: find }) - 1;
}

/**
 * Gives a number to one element, the same each time.
 * @param {State} state
 * @param {Element | null | undefined} element
 */
export function referTo(state, element) {
  if (!element) return 0;
  if (!state.numbers.has(element)) state.numbers.set(element, state.references.push({ elements: [element] }) - 1);
  return state.numbers.get(element) ?? 0;
}

/**
 * What a number refers to, and is in the document now.
 * @param {State} state
 * @param {number} ref
 */
export function elementsOf(state, ref) {
  const reference = state.references[ref];
  if (reference.findAgain && !reference.elements.every(isInDocument)) reference.elements = reference.findAgain();
  return reference.elements.filter(isInDocument);
}
