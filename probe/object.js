// Each function here is sent alone, so none may refer to another. They run in the
// world of the caller's handle, which may be the page's own.

/**
 * Returns a node that leads to this one. The browser names an element only along
 * with all its attributes, and frameworks mirror a password into one of them. An
 * attribute node comes with just its own value. This is run with side effects
 * forbidden, so a page that has patched the getters sees nothing.
 * @this {Element}
 * @returns {Node[]}
 */
export function standIn() {
  /** @type {NamedNodeMap & {type?: Attr, autocomplete?: Attr, class?: Attr, id?: Attr, style?: Attr}} */
  const all = this.attributes;
  return [all.type ?? all.autocomplete ?? all.class ?? all.id ?? all.style ?? this];
}

/**
 * The fallback, which touches nothing that the page can patch.
 * @this {Node}
 * @returns {Node[]}
 */
export function itself() {
  return [this];
}
