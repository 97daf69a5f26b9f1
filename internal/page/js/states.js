// The states that take an element out of the accessibility tree. A function named
// ...At returns the depth of the element that causes the state, or -1.

import { activeElement, attribute, chainOf, get, matches, queryAll, stackAt } from './dom.js';

/**
 * @param {Element} element
 * @param {string} name
 */
export function isTrue(element, name) {
  return attribute(element, name)?.trim().toLowerCase() === 'true';
}

/** @param {Element} element */
export function hasInertStyle(element) {
  return getComputedStyle(element).getPropertyValue('interactivity') === 'inert';
}

/** @param {Element} element */
export function hasInertAttribute(element) {
  return element instanceof HTMLElement && get(element, 'inert');
}

/** @param {Element[]} chain */
export function inertAt(chain) {
  // A modal dialog escapes the inertness of what is above it.
  const modal = chain.findIndex((element) => matches(element, 'dialog:modal'));
  const within = modal < 0 ? chain : chain.slice(0, modal + 1);
  const marked = within.findIndex(hasInertAttribute);
  return marked >= 0 ? marked : within.findLastIndex(hasInertStyle);
}

/** @param {Element} element */
export function isAriaHidden(element) {
  // The browser ignores it on html and body.
  return isTrue(element, 'aria-hidden') && !matches(element, 'html,body');
}

/**
 * The top modal dialog or fullscreen element, which makes all outside it inert.
 * @param {import('./scan/walk.js').Walk} walk
 */
export function topModal(walk) {
  walk.fullscreen ??= get(document, 'fullscreenElement') ? queryAll(walk.roots, ':fullscreen') : [];
  const active = activeElement();
  const focusChain = active ? chainOf(active) : [];
  // A dialog that has come since the walk has taken the focus.
  const focusedDialogs = focusChain.filter((element) => element instanceof HTMLDialogElement);
  const modals = [...new Set([...walk.dialogs, ...focusedDialogs, ...walk.fullscreen])].filter((element) => matches(element, ':modal'));
  if (modals.length < 2) return modals.at(0);
  // Script cannot read the top layer's order, but only the top one takes hits and focus.
  const isHit = (/** @type {Element} */ modal) => {
    const { x, y, width, height } = Element.prototype.getBoundingClientRect.call(modal);
    return [[x + width / 2, y + height / 2], [0, 0]].some(([px, py]) => stackAt(modal, px, py).includes(modal));
  };
  return modals.find(isHit) ?? focusChain.find((element) => modals.includes(element)) ?? modals.at(-1);
}

/**
 * @param {import('./scan/walk.js').Walk} walk
 * @param {Element[]} chain
 */
export function isBehindModal(walk, chain) {
  const modal = topModal(walk);
  return modal !== undefined && !chain.includes(modal);
}
