// Each function here is sent alone, so none may refer to another. They run in the
// world of the caller's handle, which may be the page's own.

/**
 * Returns a node that leads to this one and holds nothing typed, if there is one.
 * The browser names an element only along with all its attributes, and a text node
 * along with its text. An attribute node comes with just its own value. This is run
 * with side effects forbidden, so a page that has patched the getters sees nothing.
 * @this {Node}
 * @returns {unknown[]}
 */
export function proxyNode() {
  const element = /** @type {Element} */ (this.nodeType === 3 ? this.parentNode : this);
  if (element?.nodeType !== 1) return element?.nodeType === 9 || element?.nodeType === 11 ? [element] : [];
  /** @type {NamedNodeMap & {id?: Attr, class?: Attr}} */
  const all = element.attributes;
  const type = element.localName === 'input' ? all.getNamedItem('type') : null;
  return all.length === 0 ? [element] : [all.id ?? all.class ?? type];
}

/**
 * Gives a second handle on the caller's object, and touches nothing.
 * @this {Node}
 */
export function itself() {
  return this;
}
