// One walk over a document, which finds its fields, its frames and the target.

import { activeElement, attribute, closedRoots, closedSlots, get, isInDocument, query } from './dom.js';
import { isField, isSensitive } from './fields.js';

/**
 * @typedef {import('./fields.js').Rules} Rules
 *
 * @typedef {object} Scan What the walk found, in tree order.
 * @property {Rules} rules
 * @property {(Document | ShadowRoot)[]} roots
 * @property {Element[]} fields
 * @property {Element[]} unsure Elements whose role only the browser knows.
 * @property {Element[]} owners Elements that can hold a frame.
 * @property {Element[]} referrers Elements with aria-owns or aria-labelledby.
 * @property {number} elements
 * @property {Element[]} matched The target, and then the selector's other matches.
 *
 * @typedef {object} State What one probe keeps between its calls in a document.
 * @property {Scan} scan
 * @property {string[]} [text] Pieces from putText.
 * @property {Set<Element>} [confirmed] Unsure elements that proved to be fields.
 * @property {Element[]} [frames] Frames' elements, at the ids that place gave them.
 * @property {Set<Element>} [asked] Elements that were asked for a closed root.
 *
 * @typedef {unknown[] & State} Held The object from epoch.Hold.
 */

// docs/limits.md states these.
const MAX_ELEMENTS = 300000;
const MAX_FIELDS = 20000;

const [PLAIN, HOST, CUSTOM, CONTROL, OWNER] = [0, 1, 2, 3, 4];

/** @type {Map<unknown, number>} */
const KINDS = new Map();
// Besides custom elements, only the hosts can have a shadow root or an EditContext.
for (const name of 'article aside blockquote body div footer h1 h2 h3 h4 h5 h6 header main nav p section span'.split(' ')) KINDS.set(name, HOST);
for (const name of ['input', 'textarea', 'select', 'canvas']) KINDS.set(name, CONTROL);
for (const name of ['iframe', 'frame', 'object', 'embed']) KINDS.set(name, OWNER);

/** @param {Element} element */
function kindOf(element) {
  // On a form this may be a control, which is no string and has no kind.
  const name = element.localName;
  return KINDS.get(name) ?? (typeof name === 'string' && name.includes('-') ? CUSTOM : PLAIN);
}

/** @param {Element} element */
export function mayHost(element) {
  const kind = kindOf(element);
  return (kind === HOST || kind === CUSTOM) && element instanceof HTMLElement;
}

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
  const scan = { rules, roots: [], fields: [], unsure: [], owners: [], referrers: [], elements: 0, matched: [] };
  const body = get(document, 'body');

  const enter = (/** @type {Document | ShadowRoot} */ root) => {
    scan.roots.push(root);
    // These lists are in the walker's order, so a cursor replaces a test on each element.
    const marked = [...query(root, '[contenteditable],[role],[aria-owns],[aria-labelledby]')];
    const matched = selector ? [...query(root, selector)] : [];
    const walker = Document.prototype.createTreeWalker.call(document, root, NodeFilter.SHOW_ELEMENT);
    for (let element, m = 0, s = 0; (element = /** @type {HTMLElement | null} */ (walker.nextNode())); ) {
      if (++scan.elements > MAX_ELEMENTS) throw 'too_large';
      if (s < matched.length && element === matched[s]) scan.matched.push(matched[s++]);
      const isMarked = m < marked.length && element === marked[m];
      const kind = kindOf(element);
      if (isMarked) m++;
      else if (kind === PLAIN) continue;

      if (kind === OWNER) scan.owners.push(element);
      if (isMarked && (attribute(element, 'aria-owns') || attribute(element, 'aria-labelledby'))) scan.referrers.push(element);
      const likely = isMarked || kind === CONTROL || element === body || element.editContext;
      if ((likely && isField(element)) || held.confirmed?.has(element)) scan.fields.push(element);
      else if (kind === CUSTOM || (isMarked && /(text|search|combo)box|spinbutton/i.test(attribute(element, 'role') ?? ''))) scan.unsure.push(element);

      const shadow = (kind === HOST || kind === CUSTOM) && (element.shadowRoot ?? closedRoots.get(element));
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
 * Says where a child frame's element stands in this document.
 * @param {Held} held
 * @param {Element} owner
 * @param {number} [order]
 */
export function place(held, owner, order = held.scan.owners.indexOf(owner)) {
  if (!isInDocument(owner)) return null;
  // Measuring what is hidden would lay it out, and so change the frame inside.
  const { width, height } = owner.checkVisibility({ visibilityProperty: true }) ? owner.getBoundingClientRect() : { width: 0, height: 0 };
  return {
    id: (held.frames ??= []).push(owner) - 1,
    order: order < 0 ? held.scan.owners.length : order,
    area: width * height,
    focused: owner === activeElement(),
    scrolls: !/^(no|noscroll|off)$/i.test(owner.getAttribute('scrolling') ?? ''),
  };
}

/**
 * Walks the document and looks for the target: a selector, a node, or the focus.
 * @param {Held} held
 * @param {string} text The selector's last piece, or ''.
 * @param {Rules} rules
 * @param {Node | 'focused' | null} node
 * @param {(scan: Scan) => object} [more] Adds to the result.
 * @returns {unknown[]} The result as JSON, and then the window for each of its
 *   places. The protocol gives a window as its frame's id.
 */
export function search(held, text, rules, node, more) {
  const selector = takeText(held, text);
  if (selector && !isValid(selector)) return [JSON.stringify({ badSelector: true })];
  const scan = (held.scan = walk(held, rules, selector));
  const named = node === 'focused' ? focusedIn(scan) : node && elementOf(node);
  if (named && isInDocument(named)) scan.matched.push(named);
  const active = activeElement();
  const children = scan.owners
    .map((owner, order) => ({ owner, order, inner: Reflect.get(owner, 'contentWindow') }))
    .filter(({ inner }) => inner);
  const result = {
    matches: scan.matched.length,
    sensitive: scan.matched.length > 0 && isSensitive(scan.matched[0], rules),
    shadowChildren: scan.roots.reduce((sum, root) => sum + (root instanceof ShadowRoot ? root.childElementCount : 0), 0),
    places: children.map(({ owner, order }) => place(held, owner, order)),
    focusBelow: active !== null && scan.owners.includes(active),
    hasFocus: get(document, 'hasFocus').call(document),
    // What has been parsed so far says nothing of the rest.
    unparsed: get(document, 'readyState') === 'loading' && scan.fields.length + scan.matched.length + children.length === 0,
    ...more?.(scan),
  };
  return [JSON.stringify(result), ...children.map(({ inner }) => inner)];
}
