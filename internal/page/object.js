// Each function here is sent alone, so none may refer to another. They run in the
// page's own world, or in that of the caller's handle, which may be the same.

/**
 * Returns the node's document, and a node that leads to this one and holds nothing
 * typed, if there is one. The browser names an element only along with all its
 * attributes, and a text node along with its text. An attribute node comes with just
 * its own value. This is run with side effects forbidden, so a page that has patched
 * the getters sees nothing.
 * @this {Node}
 * @returns {unknown[]} It is empty if this is no node.
 */
export function proxyNode() {
  const element = /** @type {Element} */ (this.nodeType === 3 ? this.parentNode : this);
  if (element?.nodeType !== 1) return element?.nodeType === 9 || element?.nodeType === 11 ? [element, element] : [];
  /** @type {NamedNodeMap & {id?: Attr, class?: Attr, type?: Attr}} */
  const all = element.attributes;
  let proxy = all.id ?? all.class ?? (element.localName === 'input' ? all.type : undefined);
  for (let i = 0; !proxy && i < all.length; i++) if (all[i].value === '') proxy = all[i];
  return [element.ownerDocument, all.length === 0 ? element : proxy];
}

/**
 * Adds or removes a mark, as js/scan/marks.js does, on a node that has no proxy.
 * @this {Node}
 * @param {string} type
 * @param {boolean} on
 */
export function setMark(type, on) {
  // Any function will do, as long as it is the same both times.
  this[on ? 'addEventListener' : 'removeEventListener'](type, /** @type {EventListener} */ (true.constructor));
  return on ? this : undefined;
}

/** The innermost focused element that is in no closed root. This too is run with side effects forbidden. */
export function focusedElement() {
  let element = document.activeElement;
  while (element?.shadowRoot?.activeElement) element = element.shadowRoot.activeElement;
  return element;
}
