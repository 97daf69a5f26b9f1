// Lists the few fields that could win a detail.

import { activeElement, hasBox, labelledBy, parentOf } from './dom.js';

/** @typedef {import('./survey.js').Surveyed} Surveyed */

/**
 * Returns a function that says how a field stands to the target, a selector apart.
 * @param {Element | undefined} target
 * @returns {(field: Element) => string}
 */
function relater(target) {
  /** @type {Map<Element | null, boolean>} */
  const known = new Map([[null, false], [target ?? null, Boolean(target)]]);
  /** @returns {boolean} */
  const isInside = (/** @type {Element | null} */ element) => {
    if (element && !known.has(element)) known.set(element, isInside(parentOf(element)));
    return known.get(element) ?? false;
  };
  const wraps = target !== undefined && !(target instanceof HTMLInputElement || target instanceof HTMLTextAreaElement);
  const labelled = target && labelledBy(target);
  return (field) => {
    if (!target) return '';
    if (field === target) return 'target';
    if (field === labelled) return 'labelled_by_target';
    return wraps && isInside(field) ? 'inside_target' : '';
  };
}

/**
 * Keeps the first few fields of each rank. Which ranks apply is decided in Go,
 * since a frame cannot know whether an earlier one holds the target.
 * @param {Surveyed} held
 * @param {Map<Element, number>} groupOf
 * @param {number} budget
 */
export function shortlist(held, groupOf, budget) {
  const matched = new Set(held.scan.matched);
  const relationOf = relater(held.scan.matched[0]);
  const active = activeElement();
  /** @type {Record<string, number>} */
  const taken = {};
  /** @type {boolean[]} */
  const renderedGroups = [];
  const entries = [];
  held.listed = [];
  for (const [element, group] of groupOf) {
    const [relation, isMatch, focused] = [relationOf(element), matched.has(element), element === active];
    // A group's members are all rendered, or none of them.
    const rendered = (renderedGroups[group] ??= hasBox(element, { visibilityProperty: true }));
    const rank = `${rendered}${relation}${isMatch}${focused}`;
    if ((taken[rank] = (taken[rank] ?? 0) + 1) > budget) continue;
    entries.push({ id: held.listed.push(element) - 1, group, rendered, relation: relation || undefined, matched: isMatch, focused });
  }
  return entries;
}
