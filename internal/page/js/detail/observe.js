// What one document says of an element.

import { chainOf, insideTest } from '../dom.js';
import { isDateInput, isSensitive } from '../fields.js';
import { isEmpty } from './boxes.js';
import { editorOf } from './editor.js';
import { clickBox, clickFindings, drawnFindings, fieldFindings, sharedFindings, skippedAt, skippedFindings } from './findings.js';
import { leadsOf } from './leads.js';

/**
 * @typedef {import('../state.js').State} State
 * @typedef {import('./boxes.js').Point} Point
 * @typedef {import('./findings.js').Depths} Depths
 * @typedef {import('./findings.js').Options} Options
 * @typedef {import('./findings.js').Sight} Sight
 */

/** @type {Sight} */
export const NOWHERE = { shown: null, reach: null };

/**
 * @param {State} state
 * @param {Element[]} chain
 * @param {Depths} depths
 * @param {import('./findings.js').Click} click
 * @param {Options} options
 */
export function observation(state, chain, depths, click, options) {
  const findings = Object.fromEntries(Object.entries({ ...depths, ...click.depths }).filter(([, depth]) => depth >= 0));
  return { findings, sight: click.sight, ...(options.leads ? leadsOf(state, chain, findings, click.cover) : {}) };
}

/**
 * Whether measuring the element would resize a frame, by laying out the skipped
 * section that both are in.
 * @param {State} state
 * @param {Element[]} chain
 */
export function mustNotMeasure(state, chain) {
  const depth = skippedAt(chain);
  return depth >= 0 && state.walk.owners.some(insideTest(chain[depth]));
}

/**
 * The point on the first part of a date or time input. Keys fill one from the part
 * that was clicked.
 * @param {Element} element
 * @param {import('./boxes.js').Box} box
 * @returns {Point | undefined}
 */
function dateStart(element, box) {
  if (!isDateInput(element)) return undefined;
  const { paddingLeft, direction } = getComputedStyle(element);
  return direction === 'ltr' ? [Math.floor(box[0] + element.clientLeft + parseFloat(paddingLeft) + 6), Math.floor((box[1] + box[3]) / 2)] : undefined;
}

/**
 * @param {State} state
 * @param {Element} element
 * @param {Options} options
 */
export function observe(state, element, options) {
  const chain = chainOf(element);
  const own = fieldFindings(chain);
  const shared = sharedFindings(state, chain);
  const sensitive = isSensitive(element);
  // A wrapper with display:contents has no box to be right or wrong.
  if (options.skipped || shared.not_rendered >= 0 || (own.not_editable >= 0 && getComputedStyle(element).display === 'contents')) {
    return { sensitive, ...observation(state, chain, { ...own, ...shared }, { sight: NOWHERE, depths: {} }, options) };
  }
  const skipped = skippedAt(chain);
  if (skipped >= 0) {
    const depths = { ...own, ...shared, ...drawnFindings(chain), zero_size: !mustNotMeasure(state, chain) && isEmpty(clickBox(element)) ? 0 : -1 };
    return { sensitive, ...observation(state, chain, depths, skippedFindings(chain, skipped, options, shared), options) };
  }

  // A click for a key catcher goes to its editor.
  const offset = Math.max(0, chain.indexOf(editorOf(element) ?? element));
  const clicked = chain.slice(offset);
  const box = clickBox(clicked[0]);
  const click = clickFindings(clicked, { shown: box, reach: box }, options, shared);
  const start = dateStart(element, box);
  if (start) click.sight.points?.unshift(...(clickFindings(clicked, { shown: box, reach: box, points: [start] }, options, shared).sight.points ?? []));
  const drawn = drawnFindings(clicked);
  if (offset > 0) {
    own.custom_editor = 0;
    for (const depths of [drawn, click.depths]) for (const kind in depths) if (depths[kind] > 0) depths[kind] += offset;
  }
  return { sensitive, ...observation(state, chain, { ...own, ...shared, ...drawn }, click, options) };
}
