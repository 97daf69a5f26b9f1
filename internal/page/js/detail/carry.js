// What one document says of a field in a frame below it.

import { chainOf, get } from '../dom.js';
import { elementsOf } from '../state.js';
import { boundsOf, contains, isInTopLayer, isTransformed, layoutSize, ownMatrix, pointIn } from './boxes.js';
import { clickFindings, drawnFindings, sharedFindings, skippedAt, skippedFindings } from './findings.js';
import { NOWHERE, observation } from './observe.js';

/**
 * @typedef {import('../state.js').State} State
 * @typedef {import('./boxes.js').Box} Box
 * @typedef {import('./boxes.js').Point} Point
 * @typedef {import('./findings.js').Options} Options
 * @typedef {import('./findings.js').Sight} Sight
 */

/**
 * Maps the viewport inside a frame's element to the viewport outside it. Any affine
 * transform keeps a box's centre at the centre of its bounds, which fixes the offset.
 * @param {Element[]} chain The frame's element, then its ancestors.
 * @returns {{matrix: DOMMatrix, exact: boolean}} Under perspective it is not exact.
 */
export function frameMapping(chain) {
  const [owner] = chain;
  let matrix = new DOMMatrix().scale(get(owner, 'currentCSSZoom') ?? 1);
  let exact = true;
  for (const element of chain) {
    const style = getComputedStyle(element);
    if (style.perspective !== 'none' && (matrix.m13 || matrix.m23 || matrix.m43)) exact = false;
    if (isTransformed(style, element === owner)) matrix = ownMatrix(style).multiply(matrix);
    if (isInTopLayer(element)) break;
  }
  const { a, b, c, d, m14, m24, m44 } = matrix;
  const [width, height] = layoutSize(owner);
  const { paddingLeft, paddingTop } = getComputedStyle(owner);
  const inset = [owner.clientLeft + parseFloat(paddingLeft) - width / 2, owner.clientTop + parseFloat(paddingTop) - height / 2];
  return { matrix: new DOMMatrix([a, b, c, d, ...pointIn(boundsOf(owner), 0.5, 0.5)]).translate(...inset), exact: exact && !m14 && !m24 && m44 === 1 };
}

/**
 * @param {DOMMatrix} matrix
 * @param {Point} point
 * @returns {Point}
 */
export function mapPoint(matrix, [x, y]) {
  return [matrix.a * x + matrix.c * y + matrix.e, matrix.b * x + matrix.d * y + matrix.f];
}

/**
 * The bounds of a box once it is mapped.
 * @param {DOMMatrix} matrix
 * @param {Box} box
 * @returns {Box}
 */
function mapBox(matrix, box) {
  const corners = [[0, 0], [0, 1], [1, 0], [1, 1]].map(([across, down]) => mapPoint(matrix, pointIn(box, across, down)));
  return [Math.min, Math.max].flatMap((extreme) => [0, 1].map((axis) => extreme(...corners.map((corner) => corner[axis]))));
}

/**
 * Carries fields of a child frame out through its element: what this document
 * puts in their way, and where they are in its viewport.
 * @param {State} state
 * @param {number} ref The frame's element.
 * @param {Sight[]} sights In the child's viewport.
 * @param {Options} options
 */
export function carry(state, ref, sights, options) {
  const [owner] = elementsOf(state, ref);
  if (!owner) return null;
  const chain = chainOf(owner);
  const shared = sharedFindings(state, chain);
  if (options.skipped || shared.not_rendered >= 0) return sights.map(() => observation(state, chain, shared, { sight: NOWHERE, depths: {} }, options));
  const depths = { ...shared, ...drawnFindings(chain) };
  const skipped = skippedAt(chain);
  if (skipped >= 0) return sights.map(() => ({ skipped: true, ...observation(state, chain, depths, skippedFindings(chain, skipped, options, shared), options) }));

  const { matrix, exact } = frameMapping(chain);
  const outside = (/** @type {number[] | null} */ box) => box && mapBox(matrix, box);
  const isShut = owner.clientWidth === 0 || owner.clientHeight === 0;
  return sights.map(({ shown, reach, points }) => {
    const mapped = (exact ? (points ?? []) : []).map((point) => /** @type {Point} */ (mapPoint(matrix, point).map(Math.round)));
    const sight = isShut ? { shown: null, reach: [0, 0, 0, 0] } : { shown: outside(shown), reach: outside(reach), points: mapped };
    const click = clickFindings(chain, sight, options, shared);
    const isCutOff = mapped.length > 0 && !mapped.some((point) => click.sight.shown && contains(click.sight.shown, point));
    return { isCutOff, ...observation(state, chain, depths, click, options) };
  });
}
