// Sorts fields into groups that the accessibility tree must treat alike, so that
// one look-up answers for a whole group. A look-up is slow, and its reply holds
// the field's label and value. Whatever could make two fields differ, or cannot
// be seen from here, parts them.

import { activeElement, attribute, chainOf, get, hasBox, isShown, matches, parentOf, related } from './dom.js';
import { hasEditContext } from './fields.js';
import { hasInertStyle } from './states.js';

/** @typedef {import('./locate.js').Scan} Scan */

// Without attributes, these have no say in how their content is exposed.
const NEUTRAL = new Set(`html body div span p label form fieldset legend main section article aside header footer nav table thead tbody tfoot tr td th ul ol li dl dt dd slot b i em strong small h1 h2 h3 h4 h5 h6`.split(' '));
const SHAPING = ['role', 'contenteditable', 'inert', 'hidden', 'aria-hidden', 'aria-modal', 'aria-haspopup', 'size', 'multiple', 'open'];
const SHAPED = SHAPING.map((name) => `[${name}]`).join();
const PLAIN_TYPES = ['text', 'email', 'url', 'tel'];

/**
 * Returns a function that gives each element's group as a number.
 * @param {Scan} scan
 * @param {boolean} exact Whether to part fields that could differ only through what
 *   one custom element has set, unseen, on its ElementInternals. If not, custom
 *   elements with the same name and attribute names are taken to be alike.
 * @returns {(element: Element) => number}
 */
export function grouper(scan, exact) {
  const owned = new Set(scan.referrers.flatMap((owner) => related(owner, 'aria-owns')));
  // These are never taken to be like any other.
  const singular = new Set([activeElement(), scan.matched.at(0)].flatMap((element) => (element ? chainOf(element) : [])));
  /** @type {Map<string, number>} */
  const numbers = new Map();
  /** @type {Map<Element, number>} */
  const contexts = new Map();
  let serial = 0;

  const numberOf = (/** @type {string} */ key) => {
    if (!numbers.has(key)) numbers.set(key, numbers.size + 1);
    return numbers.get(key) ?? 0;
  };

  const shapeOf = (/** @type {Element} */ element) => {
    const name = get(element, 'localName');
    const custom = name.includes('-');
    if (name === 'dialog' || owned.has(element) || (custom && (exact || singular.has(element)))) return `#${serial++}`;
    const tag = custom ? `${name} ${element.getAttributeNames()}` : NEUTRAL.has(name) ? '' : name;
    if (!matches(element, SHAPED)) return tag;
    // The browser overrules aria-hidden around the focus, and may prune around aria-modal.
    if (attribute(element, 'aria-modal') !== null || (attribute(element, 'aria-hidden') !== null && singular.has(element))) return `#${serial++}`;
    return JSON.stringify([name, tag, ...SHAPING.map((key) => attribute(element, key))]);
  };

  /** @returns {number} */
  const contextOf = (/** @type {Element | null} */ element) => {
    if (!element) return 0;
    let context = contexts.get(element);
    if (context === undefined) {
      // Inertness from CSS holds for all below, whatever their own styles say.
      const shape = shapeOf(element) + (hasInertStyle(element) ? '!' : '');
      const outer = contextOf(parentOf(element));
      contexts.set(element, (context = shape ? numberOf(`${outer}>${shape}`) : outer));
    }
    return context;
  };

  return (element) => {
    let kind;
    if (!(element instanceof HTMLInputElement)) kind = get(element, 'localName') + hasEditContext(element);
    else if (element.list) kind = `${element.type} ${element.list.options.length}`;
    else kind = PLAIN_TYPES.includes(element.type) ? 'text' : element.type;
    const shape = shapeOf(element);
    // role=none is ignored on an element that can take the focus.
    const disabled = shape.startsWith('[') && matches(element, ':disabled');
    let state = 'shown';
    if (!isShown(element)) {
      const { display, visibility } = getComputedStyle(element);
      // With display:contents it has no box of its own to judge by.
      const boxed = display === 'contents' ? (chainOf(element).find((above) => getComputedStyle(above).display !== 'contents') ?? element) : element;
      state = `${display} ${visibility} ${hasBox(boxed)} ${hasBox(boxed, { contentVisibilityAuto: true })}`;
    }
    return numberOf(`${contextOf(parentOf(element))} ${kind} ${shape} ${disabled} ${state} ${hasInertStyle(element)}`);
  };
}
