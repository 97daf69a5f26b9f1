// Each function here is sent alone, so none may refer to another.

/**
 * Holds the document. document.open() keeps the document object and replaces
 * its root element, so both are held. It only reads: see script.Function.In.
 * @returns {unknown[] & {isCurrent(): boolean}}
 */
export function hold() {
  const held = document;
  const rootNow = () => Reflect.get(Document.prototype, 'documentElement', held);
  const root = rootNow();
  return Object.assign([held, root, origin], { isCurrent: () => held === document && root === rootNow() });
}

/**
 * @this {{isCurrent(): boolean}}
 */
export function verify() {
  if (!this.isCurrent()) throw 'changed';
}
