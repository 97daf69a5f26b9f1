// Each function here is sent alone, so none may refer to another.

/**
 * Holds the document. document.open() keeps the document object and replaces
 * its root element, so both are held. It only reads: see script.Function.In.
 * @param {string} key Where loader.js keeps the library.
 * @returns {unknown[]} A Held of loader.js. Its items are some facts as JSON, the
 *   document, and the window of each frame below it that is in no shadow root.
 */
export function hold(key) {
  const held = document;
  const read = (/** @type {string} */ name) => Reflect.get(Document.prototype, name, held);
  const root = read('documentElement');
  // Any window lists its frames, whatever its origin and however busy its process.
  /** @type {Window[]} */
  const windows = [window];
  const parents = [];
  for (let i = 0; i < windows.length; i++) {
    for (let j = 0; j < windows[i].length; j++) {
      windows.push(windows[i][j]);
      parents.push(i);
    }
  }
  const body = read('body');
  const facts = {
    origin,
    parents,
    rootless: !root,
    blank: !body?.firstChild && !body?.isContentEditable,
    installed: Reflect.get(window, Symbol.for(key))?.modules,
  };
  const isCurrent = () => held === document && root === read('documentElement');
  return Object.assign([JSON.stringify(facts), held, ...windows], { isCurrent, parcels: {} });
}

/**
 * @this {{isCurrent(): boolean}}
 */
export function verify() {
  if (!this.isCurrent()) throw 'changed';
}
