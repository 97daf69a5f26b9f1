// States that an element takes from its chain of ancestors. A function named
// ...At returns the depth of the element that causes the state, or -1.

import { activeElement, attribute, chainOf, get, hasBox, matches, query, shadowOf, stackAt } from './dom.js';

/**
 * @param {Element} element
 * @param {string} name
 */
export function isTrue(element, name) {
  return attribute(element, name)?.trim().toLowerCase() === 'true';
}

/**
 * Follows an inherited value up to the element where it starts.
 * @param {Element[]} chain
 * @param {(style: CSSStyleDeclaration) => boolean} test
 */
export function inheritedAt(chain, test) {
  const end = chain.findIndex((element) => !test(getComputedStyle(element)));
  return (end < 0 ? chain.length : end) - 1;
}

/** @param {Element[]} chain */
export function disabledAt(chain) {
  if (!matches(chain[0], ':disabled')) return -1;
  const disables = (/** @type {Element} */ element, /** @type {number} */ depth) =>
    depth === 0 ? matches(element, '[disabled]') : matches(element, 'fieldset[disabled]') && !matches(chain[depth - 1], 'legend:first-of-type');
  return Math.max(0, chain.findIndex(disables));
}

/** @param {Element[]} chain */
export function notRenderedAt(chain) {
  // display:contents has no box either, yet its content is rendered.
  const boxed = chain.find((element) => getComputedStyle(element).display !== 'contents');
  if (!boxed || (hasBox(boxed) && (boxed === chain[0] || !hidesContent(boxed, chain[chain.indexOf(boxed) - 1])))) return -1;
  const depth = chain.findIndex((element, i) => getComputedStyle(element).display === 'none' || (i > 0 && hidesContent(element, chain[i - 1])));
  return Math.max(0, depth);
}

/**
 * @param {Element} element
 * @param {Element} child
 */
function hidesContent(element, child) {
  if (getComputedStyle(element).contentVisibility === 'hidden') return true;
  if (element instanceof HTMLDetailsElement) return !element.open && !(child instanceof HTMLElement && matches(child, 'summary:first-of-type'));
  return element instanceof HTMLCanvasElement || (shadowOf(element) !== null && get(child, 'parentNode') === element);
}

/** @param {Element} element */
export function hasInertStyle(element) {
  return getComputedStyle(element).getPropertyValue('interactivity') === 'inert';
}

/** @param {Element[]} chain */
export function inertAt(chain) {
  // A modal dialog escapes the inertness of what is above it.
  const modal = chain.findIndex((element) => matches(element, 'dialog:modal'));
  const within = modal < 0 ? chain : chain.slice(0, modal + 1);
  const marked = within.findIndex((element) => element instanceof HTMLElement && get(element, 'inert'));
  return marked >= 0 ? marked : within.findLastIndex(hasInertStyle);
}

/** @param {Element[]} chain */
export function ariaHiddenAt(chain) {
  // The browser ignores it on html and body.
  return chain.findIndex((element) => isTrue(element, 'aria-hidden') && !matches(element, 'html,body'));
}

/** @param {Element[]} chain */
export function ariaDisabledAt(chain) {
  const depth = chain.findIndex((element) => matches(element, '[aria-disabled=true i],[aria-disabled=false i]'));
  return depth >= 0 && isTrue(chain[depth], 'aria-disabled') ? depth : -1;
}

/** @param {Element[]} chain */
export function transparentAt(chain) {
  const UNSEEN = 0.02;
  let opacity = 1;
  return chain.findIndex((element) => {
    const style = getComputedStyle(element);
    if (style.display === 'contents') return false;
    opacity *= Number(style.opacity || 1) * Number(/opacity\(([\d.]+)\)/.exec(style.filter)?.[1] ?? 1);
    return opacity < UNSEEN;
  });
}

const GEOMETRY = /^(transform|translate|rotate|scale|top|right|bottom|left|width|height|offset(Distance|Path)|(margin|inset)[A-Za-z]*)$/;

/**
 * Finds a running animation of position or size. Script that moves an element
 * frame by frame cannot be seen without waiting for a frame.
 * @param {Element[]} chain
 */
export function movingAt(chain) {
  const moves = (/** @type {Animation} */ { playState, playbackRate, timeline, effect }, /** @type {number} */ depth) => {
    if (playState !== 'running' || playbackRate === 0 || !(timeline instanceof DocumentTimeline) || !(effect instanceof KeyframeEffect)) return false;
    const frames = effect.getKeyframes();
    // An ancestor that grows need not move what is inside it.
    const names = frames.flatMap(Object.keys).filter((name) => GEOMETRY.test(name) && (depth === 0 || !/^(width|height)$/.test(name)));
    return names.some((name) => frames.length === 1 || frames.some((frame) => frame[name] !== frames[0][name]));
  };
  return chain.findIndex((element, depth) => Element.prototype.getAnimations.call(element).some((animation) => moves(animation, depth)));
}

/** @type {WeakMap<import('./locate.js').Scan, Element[]>} */
const modalsOf = new WeakMap();

/**
 * Whether the element is outside the top modal dialog or fullscreen element.
 * @param {import('./locate.js').Scan} scan
 * @param {Element[]} chain
 */
export function isBehindModal(scan, chain) {
  if (!modalsOf.has(scan)) modalsOf.set(scan, scan.roots.flatMap((root) => [...query(root, 'dialog:modal,:fullscreen')]));
  const modals = (modalsOf.get(scan) ?? []).filter((element) => matches(element, ':modal'));
  if (modals.length < 2) return modals.length > 0 && !chain.includes(modals[0]);
  // Script cannot read the top layer's order, but only the top one takes hits and focus.
  const isHit = (/** @type {Element} */ modal) => {
    const { x, y, width, height } = Element.prototype.getBoundingClientRect.call(modal);
    return [[x + width / 2, y + height / 2], [0, 0]].some(([px, py]) => stackAt(modal, px, py).includes(modal));
  };
  const active = activeElement();
  const top = modals.find(isHit) ?? (active && chainOf(active).find((element) => modals.includes(element))) ?? modals[modals.length - 1];
  return !chain.includes(top);
}
