// States that an element takes from its chain of ancestors. A function named
// ...At returns the depth of the element that causes the state, or -1.

import { get, hasBox, matches, shadowOf } from '../dom.js';
import { isTrue } from '../states.js';
import { isInTopLayer, isTransformed, ownMatrix } from './boxes.js';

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
export function hidesContent(element, child) {
  if (getComputedStyle(element).contentVisibility === 'hidden') return true;
  if (element instanceof HTMLDetailsElement) return !element.open && !(child instanceof HTMLElement && matches(child, 'summary:first-of-type'));
  return element instanceof HTMLCanvasElement || (shadowOf(element) !== null && get(child, 'parentNode') === element);
}

/** @param {Element[]} chain */
export function ariaDisabledAt(chain) {
  const depth = chain.findIndex((element) => matches(element, '[aria-disabled=true i],[aria-disabled=false i]'));
  return depth >= 0 && isTrue(chain[depth], 'aria-disabled') ? depth : -1;
}

/**
 * The part of a chain whose opacity and transforms bear on its first element. What is
 * in the top layer is drawn apart from its ancestors.
 * @param {Element[]} chain
 */
function drawnWith(chain) {
  return chain.slice(0, chain.findIndex(isInTopLayer) + 1 || chain.length);
}

/** @param {Element[]} chain */
export function transparentAt(chain) {
  const UNSEEN = 0.02;
  let opacity = 1;
  return drawnWith(chain).findIndex((element) => {
    const style = getComputedStyle(element);
    if (style.display === 'contents') return false;
    opacity *= Number(style.opacity || 1) * Number(/opacity\(([\d.]+)\)/.exec(style.filter)?.[1] ?? 1);
    return opacity < UNSEEN;
  });
}

const GEOMETRY = /^(transform|translate|rotate|scale|top|right|bottom|left|width|height|offset(Distance|Path)|(margin|inset)[A-Za-z]*)$/;

/**
 * The effects of the animations that are running on an element.
 * @param {Element} element
 * @param {GetAnimationsOptions} [options]
 */
export function runningEffects(element, options) {
  return Element.prototype.getAnimations.call(element, options).flatMap(({ playState, playbackRate, timeline, effect }) =>
    playState === 'running' && playbackRate !== 0 && timeline instanceof DocumentTimeline && effect instanceof KeyframeEffect ? [effect] : []);
}

/**
 * How long an effect will go on, in milliseconds.
 * @param {KeyframeEffect} effect
 */
export function timeLeft(effect) {
  const { endTime, localTime } = effect.getComputedTiming();
  return Number(endTime) - Number(localTime);
}

/**
 * Finds a running animation of position or size. Script that moves an element
 * frame by frame cannot be seen without waiting for a frame.
 * @param {Element[]} chain
 * @param {(effect: KeyframeEffect) => boolean} counts
 */
export function movingAt(chain, counts = () => true) {
  const moves = (/** @type {KeyframeEffect} */ effect, /** @type {number} */ depth) => {
    const frames = effect.getKeyframes();
    // An ancestor that grows need not move what is inside it.
    const names = frames.flatMap(Object.keys).filter((name) => GEOMETRY.test(name) && (depth === 0 || !/^(width|height)$/.test(name)));
    return names.some((name) => frames.length === 1 || frames.some((frame) => frame[name] !== frames[0][name]));
  };
  return drawnWith(chain).findIndex((element, depth) => runningEffects(element).some((effect) => counts(effect) && moves(effect, depth)));
}

/**
 * Finds the element whose hidden back is turned to the viewer.
 * @param {Element[]} chain
 */
export function facingAwayAt(chain) {
  return drawnWith(chain).findIndex((element, depth, drawn) => {
    if (getComputedStyle(element).backfaceVisibility !== 'hidden') return false;
    let matrix = new DOMMatrix();
    for (const [i, above] of drawn.slice(depth).entries()) {
      const style = getComputedStyle(above);
      if (i > 0 && style.transformStyle !== 'preserve-3d') break;
      matrix = ownMatrix(style).multiply(matrix);
    }
    return matrix.inverse().m33 < -1e-6;
  });
}

/**
 * Finds a transform that flattens an axis. The browser draws nothing under one,
 * even if that axis is the depth.
 * @param {Element[]} chain
 */
export function collapsedAt(chain) {
  return drawnWith(chain).findIndex((element, depth) => {
    const style = getComputedStyle(element);
    return isTransformed(style, depth === 0) && Number.isNaN(ownMatrix(style).inverse().m11);
  });
}
