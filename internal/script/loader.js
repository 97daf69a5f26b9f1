// Each function here is sent alone, so none may refer to another. Code and text
// have separate ways in, and only code is ever evaluated.

/**
 * @typedef {{modules: string[], exports: Record<string, Function>}} Library
 * @typedef {{isCurrent(): boolean, code?: string[], text?: string[]}} Held
 */

/**
 * Lists the modules that this world has. A symbol is the key because the page
 * can shadow any named global with an element's id.
 * @param {string} key
 * @returns {string[]}
 */
export function installed(key) {
  return Reflect.get(globalThis, Symbol.for(key))?.modules ?? [];
}

/**
 * Takes one piece of the library's source. Pieces come in any order, and the
 * last to come installs it. An isolated world may eval under any page policy.
 * @this {Held}
 * @param {string} key
 * @param {number} index
 * @param {number} total
 * @param {string} piece
 */
export function putCode(key, index, total, piece) {
  const code = (this.code ??= []);
  code[index] = piece;
  if (Object.keys(code).length < total) return;
  this.code = [];
  const name = Symbol.for(key);
  if (!(name in globalThis)) Reflect.set(globalThis, name, { modules: [], exports: {} });
  new Function('library', `'use strict';${code.join('')}`)(Reflect.get(globalThis, name));
}

/**
 * Takes one piece of a long selector or expected text.
 * @this {Held}
 * @param {number} index
 * @param {string} piece
 */
export function putText(index, piece) {
  (this.text ??= [])[index] = piece;
}

/**
 * Calls one of the library's functions, if the held document is still current.
 * @this {Held}
 * @param {[string, string, boolean, ...unknown[]]} call
 * @param {unknown[]} objects
 * @returns {unknown}
 */
export function dispatch([key, name, asJSON, ...data], ...objects) {
  if (!this.isCurrent()) throw 'changed';
  try {
    const result = Reflect.get(globalThis, Symbol.for(key)).exports[name](this, ...data, ...objects);
    return asJSON ? JSON.stringify(result ?? null) : result;
  } catch (error) {
    throw error instanceof RangeError ? 'too_large' : error; // nested deeper than the stack
  }
}
