// Each function here is sent alone, so none may refer to another. All but ownDocument
// run in the page's own world, where a driver's handles are.

/**
 * Leaves the only one of some elements on its window, for another session to collect.
 * @param {Element[]} elements
 * @param {string} key
 */
export function park(elements, key) {
  // It goes by itself if the call ends before it can be collected.
  const LIFE = 10000;
  if (elements.length === 1) {
    Object.defineProperty(window, key, { value: elements[0], configurable: true });
    setTimeout(() => Reflect.deleteProperty(window, key), LIFE);
  }
  return { count: elements.length, top: window === window.top };
}

/**
 * @param {string} key
 * @returns {unknown}
 */
export function collect(key) {
  const element = Reflect.get(window, key);
  Reflect.deleteProperty(window, key);
  return element;
}

/** @returns {Document[]} */
export function ownDocument() {
  return [document];
}

/**
 * A form's controls can hide its own ownerDocument, so the prototype's is used.
 * @this {Node}
 */
export function ownWindow() {
  const owner = /** @type {Document} */ (Reflect.get(Node.prototype, 'ownerDocument', this) ?? this);
  return [owner.defaultView];
}
