// What an agent could do about an element's findings: the cover to deal with, the
// control that reveals it, or a reason to wait.

import { matches } from '../dom.js';
import { referTo } from '../state.js';
import { isTrue, topModal } from '../states.js';
import { movingAt, timeLeft } from './causes.js';
import * as covers from './cover.js';
import * as openers from './opener.js';

/**
 * @param {import('../state.js').State} state
 * @param {Element[]} chain
 * @param {import('./findings.js').Depths} findings Only those that were observed.
 * @param {Element | undefined} hit What takes a click in its place.
 */
export function leadsOf(state, chain, findings, hit) {
  const has = (/** @type {string[]} */ ...kinds) => kinds.some((kind) => kind in findings);
  const isHidden = has('not_rendered', 'invisible');
  const level = has('not_rendered', 'invisible', 'zero_size', 'offscreen', 'inert') ? openers.closedLevel(state.walk, chain) : undefined;

  let holder = has('behind_modal') ? topModal(state.walk) : hit;
  // A dialog that is built from ordinary elements holds the page in one of these ways.
  const isScrollLocked = findings.offscreen === 0 && !chain.some((element) => getComputedStyle(element).position === 'fixed');
  if (!holder && !isHidden && !level && (has('inert', 'no_pointer_events') || isScrollLocked)) holder = covers.holderOf(state.walk, chain);
  const cover = holder && covers.describeCover(state.walk, holder, chain);
  return {
    cover: cover && { ...cover.facts, ref: referTo(state, cover.element) },
    hiddenBy: level?.kind ?? (isHidden ? 'style' : undefined),
    opener: referTo(state, level?.opener),
    settling: has('moving') && movingAt(chain, (effect) => timeLeft(effect) < Infinity) >= 0,
    busy: chain.some((element) => isTrue(element, 'aria-busy')),
    isSelect: chain[0] instanceof HTMLSelectElement,
    opensOnClick: has('not_editable') && matches(chain[0], '[role~=combobox i][aria-expanded=false i]:not(select)'),
  };
}
