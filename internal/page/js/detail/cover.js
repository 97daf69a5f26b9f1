// Says what kind of thing covers a field, from what the page declares and from
// geometry. Class names are never read.

import { chainOf, insideTest, isRendered, matches, queryAll, renderedIn, shadowOf } from '../dom.js';
import { BUTTON } from '../fields.js';
import { innermost, samplesIn } from './aim.js';
import { areaOf, boundsOf, intersect, isEmpty, isInTopLayer, pointIn, viewportBox } from './boxes.js';
import { runningEffects, timeLeft } from './causes.js';

/** @typedef {import('../scan/walk.js').Walk} Walk */

const DIALOG = 'dialog[open],[role~=dialog i],[role~=alertdialog i],[aria-modal=true i]';
const MENU = '[role~=menu i],[role~=listbox i],[role~=tooltip i]';
const BUSY = '[aria-busy=true i],[role~=progressbar i],progress';

/** @param {import('./boxes.js').Point} point */
function topAt(point) {
  const hit = Document.prototype.elementFromPoint.call(document, ...point);
  return hit && innermost(hit, point);
}

/** @param {Element} element */
function fillsViewport(element) {
  return areaOf(intersect(boundsOf(element), viewportBox())) > areaOf(viewportBox()) / 2;
}

/** @param {Element} element */
function isBar(element) {
  const MARGIN = 40;
  const { position } = getComputedStyle(element);
  const [box, view] = [boundsOf(element), viewportBox()];
  const runsAlong = (/** @type {number} */ axis) => box[axis + 2] - box[axis] >= view[axis + 2] / 2 && (box[1 - axis] <= MARGIN || box[3 - axis] >= view[3 - axis] - MARGIN);
  return position === 'sticky' || (position === 'fixed' && (runsAlong(0) || runsAlong(1)));
}

/**
 * The last element that matches, is outside a chain, and takes a click in its middle.
 * @param {Walk} walk
 * @param {Element[]} chain
 * @param {string} selector
 */
function frontmost(walk, chain, selector) {
  return queryAll(walk.roots, selector).findLast((element) => {
    if (chain.includes(element) || !isRendered(element)) return false;
    const shown = intersect(boundsOf(element), viewportBox());
    return !isEmpty(shown) && insideTest(element)(topAt(pointIn(shown, 0.5, 0.5)));
  });
}

/**
 * The outermost element around a hit that is lifted out of the page's flow and does
 * not hold the field, or else the hit.
 * @param {Element} hit
 * @param {Element[]} chain The field's.
 */
function layerOf(hit, chain) {
  const lifted = (/** @type {Element} */ element) => isInTopLayer(element) || /fixed|absolute|sticky/.test(getComputedStyle(element).position);
  return chainOf(hit).findLast((element) => !chain.includes(element) && lifted(element)) ?? hit;
}

/**
 * Finds what holds a page that is inert, deaf to the pointer or locked against
 * scrolling: an open dialog, a veil or a menu.
 * @param {Walk} walk
 * @param {Element[]} chain
 */
export function holderOf(walk, chain) {
  const corner = topAt([2, innerHeight - 2]);
  const isVeil = corner && !chain.includes(corner) && chainOf(corner).some((element) => !chain.includes(element) && getComputedStyle(element).position === 'fixed' && fillsViewport(element));
  if (isVeil) return corner;
  // A scroll lock alone may be the page's own layout, beside a dialog that holds nothing.
  const isLockOnly = chain.every((element) => !matches(element, '[inert]') && getComputedStyle(element).pointerEvents !== 'none' && getComputedStyle(element).getPropertyValue('interactivity') !== 'inert');
  if (isLockOnly) return frontmost(walk, chain, '[aria-modal=true i]');
  const isWholePageDeaf = getComputedStyle(chain[Math.max(0, chain.length - 2)]).pointerEvents === 'none';
  return frontmost(walk, chain, DIALOG) ?? (isWholePageDeaf ? frontmost(walk, chain, MENU) : undefined);
}

/**
 * The panel that floats on a bare backdrop and declares no role.
 * @param {Element} backdrop
 * @param {Element[]} chain
 */
function panelOn(backdrop, chain) {
  const isBackdrop = insideTest(backdrop);
  const beside = [backdrop.nextElementSibling, backdrop.previousElementSibling].flatMap((element) => (element && isRendered(element) ? [pointIn(boundsOf(element), 0.5, 0.5)] : []));
  const hit = [...beside, ...samplesIn(viewportBox())].map(topAt).find((top) => top && !isBackdrop(top) && !chain.includes(top) && contained(boundsOf(top), boundsOf(backdrop)));
  return hit ? layerOf(hit, chain) : undefined;
}

/**
 * @param {import('./boxes.js').Box} inner
 * @param {import('./boxes.js').Box} outer
 */
function contained(inner, outer) {
  return areaOf(intersect(inner, outer)) >= areaOf(inner) - 1;
}

/**
 * Names the thing that a hit belongs to, and its kind.
 * @param {Walk} walk
 * @param {Element} hit
 * @param {Element[]} chain The field's.
 * @returns {{element?: Element, facts: {kind: string, modal: boolean, buttons: number, leaving: boolean}}}
 */
export function describeCover(walk, hit, chain) {
  const isPageBusy = chain.some((element) => matches(element, '[aria-busy=true i]'));
  // An ancestor covers through a pseudo-element. Its buttons are the page's, not the cover's.
  if (chain.includes(hit)) {
    const spins = runningEffects(hit, { subtree: true }).some((effect) => effect.target === hit && timeLeft(effect) === Infinity);
    return { facts: { kind: isPageBusy || spins ? 'busy' : 'other', modal: false, buttons: 0, leaving: false } };
  }
  const layer = layerOf(hit, chain);
  const around = chainOf(hit).filter((element) => !chain.includes(element));
  const declared = (/** @type {string} */ selector) => around.find((element) => matches(element, selector)) ?? renderedIn(walk.roots, layer, selector).at(-1);
  const buttonsIn = (/** @type {Element} */ element) => renderedIn(walk.roots, element, BUTTON).filter((button, _, all) => !all.some((outer) => outer !== button && insideTest(outer)(button)));
  const isMute = (/** @type {Element} */ element) => buttonsIn(element).length + renderedIn(walk.roots, element, 'a[href],input,select,textarea,iframe').length === 0;
  const isBusy = (/** @type {Element} */ element) => matches(element, BUSY) || (isMute(element) && (isPageBusy || renderedIn(walk.roots, element, BUSY).length > 0 ||
    [element, ...(shadowOf(element)?.children ?? [])].some((part) => runningEffects(part, { subtree: true }).some((effect) => timeLeft(effect) === Infinity))));

  const isVeil = around.some(fillsViewport);
  const isBackdrop = isVeil && isMute(layer) && !isBusy(layer);
  const dialog = declared(DIALOG) ?? (isBackdrop ? frontmost(walk, chain, DIALOG) : undefined);
  const menu = around.find((element) => matches(element, MENU)) ?? (isBackdrop ? frontmost(walk, chain, MENU) : !isBar(layer) ? declared(MENU) : undefined);
  const element = dialog ?? menu ?? (isBackdrop ? panelOn(layer, chain) : undefined) ?? layer;
  const kinds = { busy: isBusy(element) || (!dialog && around.some((part) => matches(part, BUSY))), dialog, menu, veil: isVeil, bar: around.some(isBar), other: true };
  // A cover that fades or slides is on its way in or out.
  const BRIEF = 2000;
  const leaving = [element, ...around].some((part) => runningEffects(part).some((effect) => timeLeft(effect) < BRIEF));
  const kind = Object.entries(kinds).find(([, holds]) => holds)?.[0] ?? 'other';
  return { element, facts: { kind, modal: matches(element, ':modal,[aria-modal=true i]'), buttons: buttonsIn(element).length, leaving } };
}
