// Finds the closed part of a page that hides a field, and the control that opens it.
// It goes by what the page declares, and never by class names.

import { attribute, get, hasBox, isRendered, matches, query, queryAll, related, rootOf } from '../dom.js';
import { isTrue } from '../states.js';
import { boundsOf, isEmpty } from './boxes.js';
import { hidesContent } from './causes.js';

/** @typedef {{kind: string, opener?: Element}} Level */

const CLOSED = '[aria-expanded=false i],[role~=tab i]:not([aria-selected=true i])';
const OPEN = '[aria-expanded=true i],[aria-selected=true i]';

/**
 * Whether an element is itself not to be seen, or shows nothing of a child.
 * @param {Element} element
 * @param {Element} [child]
 */
function isConcealed(element, child) {
  const { display, overflowY } = getComputedStyle(element);
  if (display === 'contents') return false;
  return !isRendered(element) || matches(element, '[inert]') || (child !== undefined && hidesContent(element, child)) ||
    (overflowY !== 'visible' && hasBox(element, { contentVisibilityAuto: true }) && isEmpty(boundsOf(element)));
}

/**
 * The elements that name another as the one that they show.
 * @param {import('../scan/walk.js').Walk} walk
 * @returns {(element: Element) => Element[]}
 */
function controlsIn(walk) {
  /** @type {Map<Element, Element[]>} */
  const controls = new Map();
  for (const control of queryAll(walk.roots, '[aria-controls],[popovertarget],[commandfor],a[href^="#"]')) {
    const root = rootOf(control);
    const address = attribute(control, 'href') ?? '';
    const linked = address.startsWith('#') && Object.getPrototypeOf(root).getElementById.call(root, address.slice(1));
    const shuts = matches(control, '[popovertargetaction=hide i],[command$=close i],[command=hide-popover i]');
    const shown = [...['aria-controls', 'popovertarget', 'commandfor'].flatMap((name) => related(control, name)), ...(get(control, 'ariaControlsElements') ?? []), ...(linked ? [linked] : [])];
    if (!shuts) for (const element of shown) controls.set(element, [...(controls.get(element) ?? []), control]);
  }
  return (element) => controls.get(element) ?? [];
}

/**
 * The control just before a concealed element, if it says that it is closed and
 * names nothing else.
 * @param {Element} element
 */
function headingControls(element) {
  const before = get(element, 'previousElementSibling');
  const controls = before ? [before, ...query(before, '[aria-expanded]')].filter((control) => matches(control, '[aria-expanded]')) : [];
  return controls.length === 1 && related(controls[0], 'aria-controls').length === 0 && !matches(controls[0], '[role~=combobox i],[aria-haspopup]') ? controls : [];
}

/**
 * The tab at a panel's own position, where tabs and panels do not name each other.
 * @param {Element} panel
 */
function tabsAtPosition(panel) {
  const parent = get(panel, 'parentElement');
  const panels = parent ? [...query(parent, ':scope > [role~=tabpanel i]')] : [];
  const around = parent && [parent, get(parent, 'parentElement')].find((above) => above && query(above, '[role~=tab i]').length > 0);
  const tabs = around ? [...query(around, '[role~=tab i]')] : [];
  return tabs.length === panels.length && tabs.every((tab) => related(tab, 'aria-controls').length === 0) ? [tabs[panels.indexOf(panel)]] : [];
}

/**
 * Says how one element of a chain is closed, if the page declares that.
 * @param {Element} element
 * @param {Element | undefined} child
 * @param {Element[]} controls
 * @returns {{kind: string, openers: Element[]} | undefined}
 */
function declaredLevel(element, child, controls) {
  if (element instanceof HTMLDetailsElement && child && hidesContent(element, child)) {
    return { kind: 'details', openers: [...query(element, ':scope > summary:first-of-type'), element] };
  }
  if (matches(element, 'dialog:not([open],:popover-open)')) return { kind: 'dialog', openers: controls };
  if (matches(element, '[popover]:not(:popover-open)')) return { kind: 'popover', openers: controls };
  const concealed = isConcealed(element, child);
  const isPanel = matches(element, '[role~=tabpanel i]');
  const candidates = concealed
    ? [...controls.filter((control) => !matches(control, OPEN)), ...[...related(element, 'aria-labelledby'), ...(isPanel ? tabsAtPosition(element) : headingControls(element))].filter((control) => matches(control, CLOSED))]
    : controls.filter((control) => matches(control, CLOSED));
  if (concealed && matches(element, '[role~=dialog i],[role~=alertdialog i]')) return { kind: 'dialog', openers: candidates };
  if ((concealed && isPanel) || candidates.some((control) => matches(control, '[role~=tab i]'))) return { kind: 'tab_panel', openers: candidates };
  return candidates.length > 0 ? { kind: 'disclosure', openers: candidates } : undefined;
}

/**
 * The outermost closed level around an element that the page declares.
 * @param {import('../scan/walk.js').Walk} walk
 * @param {Element[]} chain
 * @returns {Level | undefined}
 */
export function closedLevel(walk, chain) {
  const controlsOf = controlsIn(walk);
  const isUsable = (/** @type {Element} */ control) => isRendered(control) && !matches(control, ':disabled') && !isTrue(control, 'aria-disabled');
  let isHiddenByStyle = false;
  for (let depth = chain.length - 1; depth >= 0; depth--) {
    const level = declaredLevel(chain[depth], chain[depth - 1], controlsOf(chain[depth]));
    const opener = level?.openers.find(isUsable);
    if (level && (opener || !isHiddenByStyle)) return { kind: level.kind, opener };
    isHiddenByStyle ||= isConcealed(chain[depth], chain[depth - 1]);
  }
  return undefined;
}
