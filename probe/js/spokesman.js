// Picks the field to ask the accessibility tree about. The reply holds its label
// and value, so the choice decides what text crosses the connection.

import { get, labelsOf, parentOf, related } from './dom.js';
import { isTextControl } from './fields.js';

/** @typedef {import('./locate.js').Scan} Scan */

// A longer value would make the look-up's reply the slowest part of the probe.
const MAX_VALUE = 10000;

/**
 * Returns a test of whether an element's accessible name, description or value
 * could be computed from a sensitive field.
 * @param {Scan} scan
 * @param {Element[]} secrets
 * @returns {(element: Element) => boolean}
 */
export function secretTest(scan, secrets) {
  if (secrets.length === 0) return () => false;
  /** @type {Set<Element>} */
  const holders = new Set();
  const mark = (/** @type {Element | null} */ element) => {
    for (; element && !holders.has(element); element = parentOf(element)) holders.add(element);
  };
  const drawsOnSecret = (/** @type {Element} */ element) => [
    ...(get(element, 'ariaLabelledByElements') ?? []),
    ...(get(element, 'ariaDescribedByElements') ?? []),
    ...related(element, 'aria-owns'),
    ...labelsOf(element),
  ].some((source) => source instanceof Element && holders.has(source));

  secrets.forEach(mark);
  // A name is also built from descendants, and from what they refer to in turn.
  for (let pass = 0; pass < 2; pass++) scan.referrers.filter(drawsOnSecret).forEach(mark);
  return (element) => holders.has(element) || drawsOnSecret(element);
}

/**
 * Picks the member to ask about: the one with the least text in it that draws on
 * no sensitive field. There may be none.
 * @param {Element[]} members
 * @param {(element: Element) => boolean} holdsSecret
 */
export function spokesman(members, holdsSecret) {
  const MAX_TRIES = 16;
  const lengthOf = (/** @type {Element} */ element) =>
    isTextControl(element) ? element.value.length : (get(element, 'textContent') ?? '').length;
  return members
    .map((element) => ({ element, length: lengthOf(element) }))
    .sort((a, b) => a.length - b.length)
    .slice(0, MAX_TRIES)
    .find(({ element, length }) => length <= MAX_VALUE && !holdsSecret(element))?.element;
}
