// Each function here is sent alone, so none may refer to another. Code and data
// have separate ways in, and only code is ever evaluated.
//
// A world keeps the library under a symbol, because the page can shadow any named
// global with an element's id.

/**
 * The object that every call goes through.
 * @typedef {object} Held
 * @property {() => boolean} isCurrent Whether the frame still has the held document.
 * @property {Record<number, string[]>} parcels Pieces of code or data, by their parcel's number.
 * @property {object} [state] What the library keeps between calls.
 */

/**
 * Takes one piece of the library's source. Pieces come in any order, and the
 * last to come installs it. An isolated world may eval under any page policy.
 * @this {Held}
 * @param {[key: string, owner: string, parcel: number, index: number, total: number, piece: string]} call
 */
export function putCode([key, owner, parcel, index, total, piece]) {
  const pieces = (this.parcels[parcel] ??= []);
  pieces[index] = piece;
  if (Object.keys(pieces).length < total) return;
  const name = Symbol.for(key);
  if (!(name in globalThis)) Reflect.set(globalThis, name, { owner, modules: [], exports: {} });
  // See cheapen in world.go.
  const source = pieces.join('').replace(/[\xab\xbb\xa7\xb6\xac\xa8]/g, (standIn) => '<>&\n\\"'['\xab\xbb\xa7\xb6\xac\xa8'.indexOf(standIn)]);
  new Function('library', `'use strict';${source}`)(Reflect.get(globalThis, name));
}

/**
 * Takes one piece of a call's arguments, if they do not fit in one request.
 * @this {Held}
 * @param {[parcel: number, index: number, piece: string]} call
 */
export function putData([parcel, index, piece]) {
  (this.parcels[parcel] ??= [])[index] = piece;
}

/**
 * Calls one of the library's functions, if the held document is still current.
 * @this {Held}
 * @param {[key: string, name: string, asJSON: boolean, parcel: number, lastPiece: string]} call
 * @param {unknown[]} objects
 * @returns {unknown}
 */
export function dispatch([key, name, asJSON, parcel, lastPiece], ...objects) {
  if (!this.isCurrent()) throw 'changed';
  const { exports } = Reflect.get(globalThis, Symbol.for(key));
  const data = JSON.parse((this.parcels[parcel] ?? []).join('') + lastPiece);
  try {
    const result = exports[name]((this.state ??= exports.newState()), ...data, ...objects);
    return asJSON ? JSON.stringify(result ?? null) : result;
  } catch (error) {
    throw error instanceof RangeError ? 'too_large' : error; // nested deeper than the stack
  }
}

/**
 * Stands for a deferred module. For what it throws, see missingError in call.go.
 * @param {Record<string, unknown>} exports The library's.
 */
export function deferTo(exports) {
  return new Proxy(exports, { get(_, name) {
    if (!(name in exports)) throw `missing ${String(name)}`;
    return Reflect.get(exports, name);
  } });
}
