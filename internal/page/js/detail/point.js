// Finds the element at a point, for At.

import { chainOf } from '../dom.js';
import { foundAt } from '../scan/scan.js';
import { referTo } from '../state.js';
import { innermost } from './aim.js';
import { contains } from './boxes.js';
import { frameMapping, mapPoint } from './carry.js';

/**
 * @param {import('../state.js').State} state
 * @param {import('./boxes.js').Point} point
 * @returns {{found: object, inner?: import('./boxes.js').Point, inexact?: boolean}} If the
 *   element holds a frame, inner is the same point in that frame's viewport.
 */
export function elementAtPoint(state, point) {
  const hit = Document.prototype.elementFromPoint.call(document, ...point);
  const element = hit && innermost(hit, point);
  const found = foundAt(state, referTo(state, element));
  if (!element || !state.walk.owners.includes(element)) return { found };
  const { matrix, exact } = frameMapping(chainOf(element));
  const inner = mapPoint(matrix.inverse(), point);
  return contains([0, 0, element.clientWidth, element.clientHeight], inner) ? { found, inner, inexact: !exact } : { found };
}
