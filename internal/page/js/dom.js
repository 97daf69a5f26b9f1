// The DOM as it is rendered: through slots and shadow roots, closed ones too.
//
// The page's prototypes are not this world's, but a form's named controls shadow
// its properties in every world. So a node that could be a form is read with get.

/**
 * Closed shadow roots that the protocol has handed over. The maps are weak, so
 * they keep nothing of the page alive.
 * @type {WeakMap<Element, ShadowRoot>}
 */
export const closedRoots = new WeakMap();

/**
 * For each closed root, the slot of each child, which assignedSlot hides.
 * @type {WeakMap<ShadowRoot, WeakMap<Element, Element>>}
 */
export const closedSlots = new WeakMap();

/**
 * Reads a property from the prototype, past any named control.
 * @template {Node} T
 * @template {keyof T} K
 * @param {T} node
 * @param {K} name
 * @returns {T[K]}
 */
export function get(node, name) {
  return Reflect.get(Object.getPrototypeOf(node), name, node);
}

/**
 * @param {Element} element
 * @param {string} name
 */
export function attribute(element, name) {
  return Element.prototype.getAttribute.call(element, name);
}

/**
 * @param {Element} element
 * @param {string} selector
 * @returns {boolean}
 */
export function matches(element, selector) {
  return Element.prototype.matches.call(element, selector);
}

/**
 * @param {Element} element
 * @param {CheckVisibilityOptions} [options]
 */
export function hasBox(element, options) {
  return Element.prototype.checkVisibility.call(element, options);
}

/** @param {Element} element */
export function shadowOf(element) {
  return get(element, 'shadowRoot') ?? closedRoots.get(element) ?? null;
}

/**
 * The element that this one is rendered in. An unslotted child gives its host.
 * @param {Element} element
 * @returns {Element | null}
 */
export function parentOf(element) {
  const parent = get(element, 'parentNode');
  if (parent instanceof ShadowRoot) return parent.host;
  if (!(parent instanceof Element)) return null;
  const closed = closedRoots.get(parent);
  return (closed ? closedSlots.get(closed)?.get(element) : get(element, 'assignedSlot')) ?? parent;
}

/**
 * The element, then its ancestors. An index into the chain is a depth.
 * @param {Element} element
 */
export function chainOf(element) {
  const chain = [element];
  for (let above = parentOf(element); above; above = parentOf(above)) chain.push(above);
  return chain;
}

/** @param {Element} element */
export function isInDocument(element) {
  return get(element, 'isConnected') && get(element, 'ownerDocument') === document;
}

/**
 * The label elements of a control, or none for any other element.
 * @param {Element} element
 */
export function labelsOf(element) {
  return 'labels' in element && element.labels instanceof NodeList ? [...element.labels] : [];
}

/**
 * The control of the label that the element is, or is inside.
 * @param {Element} element
 */
export function labelledBy(element) {
  return chainOf(element).find((above) => above instanceof HTMLLabelElement)?.control;
}

/** The innermost focused element, or the body. */
export function activeElement() {
  let active = get(document, 'activeElement');
  for (let inner; active && (inner = shadowOf(active)?.activeElement); ) active = inner;
  return active;
}

/**
 * @param {Document | ShadowRoot | Element} root
 * @param {string} selector
 * @returns {NodeListOf<Element>}
 */
export function query(root, selector) {
  return Object.getPrototypeOf(root).querySelectorAll.call(root, selector);
}

/**
 * @param {Document | ShadowRoot} root
 * @param {string} selector
 * @returns {boolean}
 */
export function hasMatch(root, selector) {
  return (root === document ? Document.prototype.querySelector.call(root, selector) : root.querySelector(selector)) !== null;
}

/**
 * The elements of some roots that match.
 * @param {(Document | ShadowRoot)[]} roots
 * @param {string} selector
 */
export function queryAll(roots, selector) {
  const found = [];
  for (const root of roots) {
    // Most shadow roots have no match, and an empty list costs more than the search.
    if (root === document || hasMatch(root, selector)) for (const element of query(root, selector)) found.push(element);
  }
  return found;
}

/**
 * The document or shadow root that a node in the page belongs to.
 * @param {Node} node
 */
export function rootOf(node) {
  return /** @type {Document | ShadowRoot} */ (Node.prototype.getRootNode.call(node));
}

/**
 * What a click at a point would meet, topmost first, as the tree that holds
 * node sees it.
 * @param {Node} node
 * @param {number} x
 * @param {number} y
 * @returns {Element[]}
 */
export function stackAt(node, x, y) {
  const root = rootOf(node);
  return Object.getPrototypeOf(root).elementsFromPoint.call(root, x, y);
}

/**
 * The elements that an attribute refers to.
 * @param {Element} element
 * @param {string} name An attribute that lists ids.
 * @returns {Element[]}
 */
export function related(element, name) {
  if (!isInDocument(element)) return [];
  const root = rootOf(element);
  const ids = attribute(element, name)?.match(/\S+/g) ?? [];
  return ids.flatMap((id) => Object.getPrototypeOf(root).getElementById.call(root, id) ?? []);
}

/**
 * Whether the element has a box and is not invisible. It may be out of view.
 * @param {Element} element
 */
export function isRendered(element) {
  return hasBox(element, { visibilityProperty: true });
}

/**
 * Whether the element is rendered, and in no section that the browser skips until
 * it nears the viewport.
 * @param {Element} element
 */
export function isShown(element) {
  return hasBox(element, { visibilityProperty: true, contentVisibilityAuto: true });
}

/**
 * Returns a quick test of whether an element is rendered inside outer, or is outer.
 * @param {Element} outer
 * @returns {(element: Element | null) => boolean}
 */
export function insideTest(outer) {
  /** @type {Map<Element | null, boolean>} */
  const known = new Map([[null, false], [outer, true]]);
  /** @returns {boolean} */
  const isInside = (/** @type {Element | null} */ element) => {
    if (element && !known.has(element)) known.set(element, isInside(parentOf(element)));
    return known.get(element) ?? false;
  };
  return isInside;
}

/**
 * The rendered elements in or at an element that match, through some roots.
 * @param {(Document | ShadowRoot)[]} roots
 * @param {Element} outer
 * @param {string} selector
 */
export function renderedIn(roots, outer, selector) {
  const found = roots.length === 1 ? [outer, ...query(outer, selector)].filter((element) => matches(element, selector)) : queryAll(roots, selector).filter(insideTest(outer));
  return found.filter(isRendered);
}

/**
 * Whether the browser may describe the element to us. That sends all its attributes,
 * and pages mirror typed text into attributes of any name. An id and classes come
 * with every handle anyway.
 * @param {Element} element
 * @param {string[]} allowed
 */
export function isPlain(element, ...allowed) {
  return element.getAttributeNames().every((name) => name === 'id' || name === 'class' || allowed.includes(name) || !attribute(element, name));
}
