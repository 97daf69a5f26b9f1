// Each function here is sent alone, so none may refer to another.

/**
 * Holds the document. document.open() keeps the document object and replaces
 * its root element, so both are held. It only reads: see script.Function.In.
 *
 * If the world is that document's, and has the code, it makes a first call too. A page
 * cannot pass for it, since none knows its loader's id.
 * @param {[key: string, loader: string, name: string, data: string]} call
 * @returns {unknown[]} A Held of loader.js. Its items are some facts as JSON, the
 *   document, the window of each frame below it that is in no shadow root, and then
 *   those of the first call.
 */
export function hold([key, loader, name, data]) {
  const held = document;
  const read = (/** @type {string} */ property) => Reflect.get(Document.prototype, property, held);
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
  const library = Reflect.get(window, Symbol.for(key));
  const facts = {
    origin,
    parents,
    rootless: !root,
    blank: !body?.firstChild && !body?.isContentEditable,
    installed: library?.modules,
  };
  const isCurrent = () => held === document && root === read('documentElement');
  const first = root && library?.owner === loader && library.exports[name];
  const state = first ? library.exports.newState() : undefined;
  let items = [];
  try {
    if (first) items = first(state, ...JSON.parse(data));
  } catch {
    // Go makes the call again, and learns why.
  }
  return Object.assign([JSON.stringify(facts), held, ...windows, ...items], { isCurrent, parcels: {}, state });
}

/**
 * @this {{isCurrent(): boolean}}
 */
export function verify() {
  if (!this.isCurrent()) throw 'changed';
}
