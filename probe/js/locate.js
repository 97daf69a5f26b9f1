// One walk over a document, which finds its fields, its frames and the target.

import { activeElement, closedRoots, closedSlots, get, isInDocument } from './dom.js';
import { MAY_BE_FIELD, hasEditContext, isField, isSensitive } from './fields.js';

/**
 * @typedef {import('./fields.js').Rules} Rules
 *
 * @typedef {object} Scan What the walk found, in tree order.
 * @property {Rules} rules
 * @property {(Document | ShadowRoot)[]} roots
 * @property {Element[]} fields
 * @property {Element[]} unsure Elements whose role only the browser knows.
 * @property {Element[]} owners Elements that can hold a frame.
 * @property {Element[]} matched The target, and then the selector's other matches.
 *
 * @typedef {object} State What one probe keeps between its calls in a document.
 * @property {Scan} scan
 * @property {string[]} [text] Pieces from putText.
 * @property {Set<Element>} [confirmed] Unsure elements that proved to be fields.
 * @property {Set<Element>} [asked] Elements that were asked for a closed root.
 *
 * @typedef {unknown[] & State} Held The object from epoch.Hold.
 */

// docs/limits.md states these.
const MAX_ELEMENTS = 300000;
const MAX_FIELDS = 20000;

const OWNERS = 'iframe,frame,object,embed';

/** Besides custom elements, only these can have a shadow root or an EditContext. */
export const HOSTS = new Set('article aside blockquote body div footer h1 h2 h3 h4 h5 h6 header main nav p section span'.split(' '));

/**
 * Joins text that came in pieces.
 * @param {Held} held
 * @param {string} last
 */
export function takeText(held, last) {
  const text = (held.text ?? []).join('') + last;
  held.text = [];
  return text;
}

/**
 * @param {Document | ShadowRoot} root
 * @param {string} selector
 * @returns {NodeListOf<Element>}
 */
export function query(root, selector) {
  return Object.getPrototypeOf(root).querySelectorAll.call(root, selector);
}

/** @param {ShadowRoot} root */
function noteSlots(root) {
  const slots = new WeakMap();
  for (const slot of query(root, 'slot')) {
    if (slot instanceof HTMLSlotElement) for (const child of slot.assignedElements()) slots.set(child, slot);
  }
  closedSlots.set(root, slots);
}

/**
 * @param {Held} held
 * @param {Rules} rules
 * @param {string} selector
 * @returns {Scan}
 */
function walk(held, rules, selector) {
  /** @type {Scan} */
  const scan = { rules, roots: [], fields: [], unsure: [], owners: [], matched: [] };
  const body = get(document, 'body');
  let elements = 0;

  const enter = (/** @type {Document | ShadowRoot} */ root) => {
    scan.roots.push(root);
    const all = query(root, '*');
    const count = all.length;
    if ((elements += count) > MAX_ELEMENTS) throw 'too_large';
    // These lists are in the order of all, so a cursor replaces a test on each element.
    const marked = [...query(root, `${MAY_BE_FIELD},${OWNERS}`)];
    const matched = selector ? [...query(root, selector)] : [];
    for (let i = 0, m = 0, s = 0; i < count; i++) {
      const element = all[i];
      if (element === matched[s]) scan.matched.push(matched[s++]);
      const isMarked = element === marked[m];
      if (isMarked) m++;
      // On a form this may be a control, and then neither test below holds.
      const name = element.localName;
      const custom = typeof name === 'string' && name.includes('-');
      const host = custom || HOSTS.has(name);
      if (!isMarked && !host && name !== 'canvas') continue;

      if (isMarked && OWNERS.split(',').includes(name)) scan.owners.push(element);
      const likely = isMarked || element === body || hasEditContext(element);
      if ((likely && isField(element)) || held.confirmed?.has(element)) scan.fields.push(element);
      else if (custom || (isMarked && /(text|search|combo)box|spinbutton/i.test(get(element, 'role') ?? ''))) scan.unsure.push(element);

      const shadow = host && (element.shadowRoot ?? closedRoots.get(element));
      if (!shadow) continue;
      if (shadow.mode === 'closed') noteSlots(shadow);
      enter(shadow);
    }
  };
  enter(document);
  if (scan.fields.length > MAX_FIELDS) throw 'too_large';
  return scan;
}

/** @param {string} selector */
function isValid(selector) {
  try {
    new DocumentFragment().querySelector(selector);
    return true;
  } catch {
    return false;
  }
}

/**
 * The element that a node from the caller stands for.
 * @param {Node} node
 */
function elementOf(node) {
  if (node instanceof Element) return node;
  if (node instanceof Attr) return node.ownerElement;
  if (node instanceof ShadowRoot) return node.host;
  return node instanceof Document ? get(node, 'body') : node.parentElement;
}

/**
 * The focused element, unless the focus is nowhere or inside a frame.
 * @param {Scan} scan
 */
export function focusedIn(scan) {
  const active = activeElement();
  if (!active || scan.owners.includes(active)) return null;
  return active === get(document, 'body') && !scan.fields.includes(active) ? null : active;
}

/**
 * Walks the document and looks for the target: a selector, a node, or the focus.
 * @param {Held} held
 * @param {string} text The selector's last piece, or ''.
 * @param {Rules} rules
 * @param {Node | 'focused' | null} node
 */
export function locate(held, text, rules, node) {
  const selector = takeText(held, text);
  if (selector && !isValid(selector)) return { badSelector: true };
  const scan = (held.scan = walk(held, rules, selector));
  const named = node === 'focused' ? focusedIn(scan) : node && elementOf(node);
  if (named && isInDocument(named)) scan.matched.push(named);
  const active = activeElement();
  return {
    matches: scan.matched.length,
    sensitive: scan.matched.length > 0 && isSensitive(scan.matched[0], rules),
    shadowChildren: scan.roots.reduce((sum, root) => sum + (root instanceof ShadowRoot ? root.childElementCount : 0), 0),
    frames: scan.owners.filter((owner) => Reflect.get(owner, 'contentWindow')).length,
    focusBelow: active !== null && scan.owners.includes(active),
    hasFocus: get(document, 'hasFocus').call(document),
    loading: get(document, 'readyState') === 'loading',
  };
}

/**
 * Says where a child frame's element stands in this document.
 * @param {Held} held
 * @param {Element} owner
 */
export function place(held, owner) {
  if (!isInDocument(owner)) return null;
  const { width, height } = owner.getBoundingClientRect();
  const order = held.scan.owners.indexOf(owner);
  return {
    order: order < 0 ? held.scan.owners.length : order,
    area: owner.checkVisibility({ visibilityProperty: true }) ? width * height : 0,
    focused: owner === activeElement(),
    scrolls: !/^(no|noscroll|off)$/i.test(owner.getAttribute('scrolling') ?? ''),
  };
}
