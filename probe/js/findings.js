// Observes what is in an element's way in its own document. Go joins the
// findings of the documents above, and drops the echoes.

import { boundsOf, isEmpty, layoutSize } from './boxes.js';
import { clipsOf, through } from './clips.js';
import { hitTest, leadsTo } from './cover.js';
import { get, matches } from './dom.js';
import { FORMAT_TYPES, hasEditContext, isTextControl, takesText } from './fields.js';
import { ariaDisabledAt, ariaHiddenAt, disabledAt, inertAt, inheritedAt, isBehindModal, isTrue, movingAt, notRenderedAt, transparentAt } from './states.js';

/**
 * @typedef {import('./boxes.js').Box} Box
 * @typedef {Record<string, number>} Depths For each kind, the depth of its cause, or -1.
 *
 * @typedef {object} Sight Where a field is in a viewport.
 * @property {Box | null} shown Its part that is in view now.
 * @property {Box | null} reach Everywhere that scrolling can bring part of it.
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
  const disabled = disabledAt(chain);
  return {
    disabled,
    readonly: ifSo((control && element.readOnly) || isTrue(element, 'aria-readonly')),
    not_editable: ifSo(!takesText(element)),
    format_constrained: ifSo(control && (FORMAT_TYPES.includes(element.type) || element.maxLength === 1 || element.maxLength === 0)),
    custom_editor: ifSo(hasEditContext(element)),
    aria_disabled: ariaDisabledAt(chain),
  };
}

/**
 * Findings that an element passes on to all that is in it, frames included.
 * @param {import('./locate.js').Scan} scan
 * @param {Element[]} chain
 * @returns {Depths}
 */
export function sharedFindings(scan, chain) {
  return {
    not_rendered: notRenderedAt(chain),
    invisible: inheritedAt(chain, ({ visibility }) => visibility === 'hidden' || visibility === 'collapse'),
    inert: inertAt(chain),
    behind_modal: ifSo(isBehindModal(scan, chain)),
    aria_hidden: ariaHiddenAt(chain),
    transparent: transparentAt(chain),
    moving: movingAt(chain),
  };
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
  if (!isEmpty(bounds) || isTextControl(element) || !matches(element, ':has(*)') || getComputedStyle(element).overflow !== 'visible') return bounds;
  // An editor or wrapper with no size of its own can still be clicked in what overflows it.
  const content = new Range();
  content.selectNodeContents(element);
  const { left, top, right, bottom } = content.getBoundingClientRect();
  return [left, top, right, bottom];
}

/**
 * Findings about a click, and where the element leaves the field in this viewport.
 * @param {Element[]} chain
 * @param {Sight} sight Before this document's clips apply.
 * @param {boolean} scrolls
 * @param {Depths} shared
 * @returns {Sight & {depths: Depths}}
 */
export function clickFindings(chain, sight, scrolls, shared) {
  const [element] = chain;
  /** @type {Depths} */
  const depths = {};
  const lost = { shown: null, reach: null, depths };
  const deaf = inheritedAt(chain, (style) => style.pointerEvents === 'none');
  // A click that falls through to the element's label still focuses it.
  depths.no_pointer_events = deaf >= 0 && chain[deaf + 1] && leadsTo(chain[deaf + 1], element) ? -1 : deaf;
  if (!sight.reach) return lost;
  if (isEmpty(sight.reach)) {
    const flattened = layoutSize(element).every(Boolean);
    const shrinks = (/** @type {Element} */ above) => ['transform', 'scale'].some((name) => getComputedStyle(above).getPropertyValue(name) !== 'none');
    depths.zero_size = flattened ? Math.max(0, chain.findIndex(shrinks)) : 0;
    return lost;
  }

  const clips = clipsOf(chain, scrolls);
  const reach = through(sight.reach, clips, () => true);
  const shown = sight.shown && through(sight.shown, clips, () => false).box;
  depths.offscreen = reach.lostAt;
  // The browser's hit test skips these, so it would say nothing new.
  const skipped = [shared.invisible, shared.inert, shared.behind_modal].some((depth) => depth >= 0);
  if (shown && !skipped) {
    const outcome = hitTest({ chain, clips, reach: sight.reach, shown, scrolls });
    if (outcome === 'reached') depths.no_pointer_events = -1;
    if (outcome === 'covered') depths.covered = 0;
    if (outcome === 'absent' && deaf < 0) depths.offscreen = chain.findIndex((above) => getComputedStyle(above).clipPath !== 'none');
  }
  return depths.offscreen >= 0 ? lost : { shown, reach: reach.box, depths };
}
