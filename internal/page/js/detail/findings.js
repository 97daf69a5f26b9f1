// Observes what is in an element's way in its own document. Go joins the
// findings of the documents above, and drops the echoes.

import { get, hasBox } from '../dom.js';
import { FORMAT_TYPES, hasEditContext, isTextControl, takesText } from '../fields.js';
import { inertAt, isAriaHidden, isBehindModal, isTrue } from '../states.js';
import { coverAhead } from './ahead.js';
import { leadsTo, samplesIn } from './aim.js';
import { boundsOf, contains, intersect, isEmpty, layoutSize, viewportBox } from './boxes.js';
import { ariaDisabledAt, collapsedAt, disabledAt, facingAwayAt, inheritedAt, movingAt, notRenderedAt, transparentAt } from './causes.js';
import { clipsOf, through } from './clips.js';
import { hitTest } from './hits.js';

/**
 * @typedef {import('./boxes.js').Box} Box
 * @typedef {import('./boxes.js').Point} Point
 * @typedef {Record<string, number>} Depths For each kind, the depth of its cause, or -1.
 *
 * @typedef {object} Sight Where a field is in a viewport.
 * @property {Box | null} shown Its part that is in view now.
 * @property {Box | null} reach Everywhere that scrolling can bring part of it.
 * @property {Point[] | null} [points] Where a click reaches it now, best first.
 *
 * @typedef {object} Options
 * @property {boolean} scrolls False if the frame's element forbids scrolling.
 * @property {boolean} skipped A document above has not laid the frame out. Measuring would.
 * @property {boolean} leads Whether to add what leadsOf says.
 * @property {boolean} everyPoint Whether a document above may need to choose among the points.
 *
 * @typedef {{sight: Sight, depths: Depths, cover?: Element}} Click
 */

/** @param {boolean} observed */
function ifSo(observed) {
  return observed ? 0 : -1;
}

/**
 * Findings that only the field itself can have.
 * @param {Element[]} chain
 * @returns {Depths}
 */
export function fieldFindings(chain) {
  const [element] = chain;
  const control = isTextControl(element);
  return {
    disabled: disabledAt(chain),
    readonly: ifSo((control && element.readOnly) || isTrue(element, 'aria-readonly')),
    not_editable: ifSo(!takesText(element)),
    format_constrained: ifSo(control && (FORMAT_TYPES.includes(element.type) || element.maxLength === 1 || element.maxLength === 0)),
    custom_editor: ifSo(hasEditContext(element)),
    aria_disabled: ariaDisabledAt(chain),
  };
}

/**
 * Findings that an element passes on to all that is in it, frames included. None
 * depends on sizes, scrolling or the moment.
 * @param {import('../state.js').State} state
 * @param {Element[]} chain
 * @returns {Depths}
 */
export function sharedFindings({ walk, tree }, chain) {
  const ariaHidden = chain.findIndex((element) => isAriaHidden(element) || tree.hiders.has(element));
  // Reading the styles of a hidden frame's element would make the browser render the frame.
  if (walk.owners.includes(chain[0]) && !hasBox(chain[0])) return { not_rendered: 0, aria_hidden: ariaHidden };
  return {
    not_rendered: notRenderedAt(chain),
    invisible: inheritedAt(chain, ({ visibility }) => visibility === 'hidden' || visibility === 'collapse'),
    inert: inertAt(chain),
    behind_modal: ifSo(isBehindModal(walk, chain)),
    aria_hidden: ariaHidden,
  };
}

/**
 * Findings about how an element that has a box is drawn.
 * @param {Element[]} chain
 * @returns {Depths}
 */
export function drawnFindings(chain) {
  return { transparent: transparentAt(chain), moving: movingAt(chain), facing_away: facingAwayAt(chain) };
}

/**
 * Finds the section out of view that the browser has not laid out, as
 * content-visibility:auto allows. Positions inside it mean nothing yet.
 * @param {Element[]} chain
 */
export function skippedAt(chain) {
  const depth = chain.findIndex((element) => hasBox(element, { contentVisibilityAuto: true }));
  if (depth <= 0 || !hasBox(chain[0])) return -1;
  return isEmpty(intersect(grown(boundsOf(chain[depth])), viewportBox())) ? depth : -1;
}

/**
 * A skipped section may have no height until it is laid out.
 * @param {Box} box
 */
function grown(box) {
  return box.map((side, i) => side + (i < 2 ? -1 : 1));
}

/**
 * Where to click an element. The bounds of text that wraps have gaps, so its
 * largest line is used.
 * @param {Element} element
 * @returns {Box}
 */
export function clickBox(element) {
  const lines = [...get(element, 'getClientRects').call(element)].sort((a, b) => b.width * b.height - a.width * a.height);
  if (lines.length > 1) return [lines[0].left, lines[0].top, lines[0].right, lines[0].bottom];
  const bounds = boundsOf(element);
  if (!isEmpty(bounds) || isTextControl(element) || !get(element, 'firstChild') || getComputedStyle(element).overflow !== 'visible') return bounds;
  // An editor or wrapper with no size of its own can still be clicked in what overflows it.
  const content = new Range();
  content.selectNodeContents(element);
  const { left, top, right, bottom } = content.getBoundingClientRect();
  return [left, top, right, bottom];
}

/**
 * Finds where pointer-events:none starts.
 * @param {Element[]} chain
 */
function deafAt(chain) {
  const depth = inheritedAt(chain, (style) => style.pointerEvents === 'none');
  // A click that falls through to the element's label still focuses it.
  return depth >= 0 && chain[depth + 1] && leadsTo(chain[depth + 1], chain[0]) ? -1 : depth;
}

/**
 * Findings about a click on an element in a skipped section: those of the section.
 * @param {Element[]} chain
 * @param {number} depth From skippedAt.
 * @param {Options} options
 * @param {Depths} shared
 * @returns {Click}
 */
export function skippedFindings(chain, depth, options, shared) {
  const click = clickFindings(chain.slice(depth), { shown: null, reach: grown(boundsOf(chain[depth])) }, options, shared);
  const { offscreen, covered } = click.depths;
  return { ...click, depths: { covered, offscreen: offscreen > 0 ? offscreen + depth : offscreen, no_pointer_events: deafAt(chain) } };
}

/**
 * Findings about a click, and where the element leaves the field in this viewport.
 * @param {Element[]} chain
 * @param {Sight} sight Before this document's clips apply. Its points are set if
 *   the field is in a frame below.
 * @param {Options} options
 * @param {Depths} shared
 * @returns {Click}
 */
export function clickFindings(chain, sight, { scrolls, everyPoint }, shared) {
  /** @type {Depths} */
  const depths = { no_pointer_events: deafAt(chain) };
  const lost = { sight: { shown: null, reach: null }, depths };
  if (!sight.reach) return lost;
  depths.zero_size = collapsedAt(chain);
  if (depths.zero_size < 0 && isEmpty(sight.reach)) {
    const shrinks = (/** @type {Element} */ above) => ['transform', 'scale'].some((name) => getComputedStyle(above).getPropertyValue(name) !== 'none');
    depths.zero_size = layoutSize(chain[0]).every(Boolean) ? Math.max(0, chain.findIndex(shrinks)) : 0;
  }
  if (depths.zero_size >= 0) return lost;

  const clips = clipsOf(chain, scrolls);
  const { box: reach, lostAt } = through(sight.reach, clips, () => true);
  const shown = sight.shown && through(sight.shown, clips, () => false).box;
  depths.offscreen = lostAt;
  if (!reach) return lost;
  // The browser's hit test skips these, so it would say nothing new.
  if ([shared.invisible, shared.inert, shared.behind_modal].some((depth) => depth >= 0)) return { sight: { shown, reach }, depths };
  if (!shown) {
    const cover = coverAhead({ chain, clips, scrolls }, reach);
    return { sight: { shown, reach }, depths: { ...depths, covered: ifSo(cover !== undefined) }, cover };
  }

  const carried = sight.points?.filter((point) => contains(shown, point));
  const { points, firstIsCovered, cover, scrollsFree } = hitTest({ chain, clips, reach: sight.reach, shown, scrolls }, carried?.length ? carried : samplesIn(shown), everyPoint);
  if (points.length > 0 || scrollsFree) depths.no_pointer_events = -1;
  if (points.length > 0) depths.partly_covered = ifSo(firstIsCovered);
  else if (cover) depths[scrollsFree ? 'covered_until_scrolled' : 'covered'] = 0;
  else if (getComputedStyle(chain[0]).pointerEvents !== 'none') depths.offscreen = chain.findIndex((above) => getComputedStyle(above).clipPath !== 'none');
  if (depths.offscreen >= 0) return lost;
  return { sight: { shown, reach, points: carried?.length === 0 ? [] : points }, depths, cover: scrollsFree ? undefined : cover };
}
