// Counts a document's fields, and lists the few that could win a detail.

import { activeElement, attribute, insideTest, isRendered, labelledBy } from '../dom.js';
import { isSensitive, isTextControl } from '../fields.js';
import { elementsOf, referTo } from '../state.js';
import { exposer, isCustom } from './exposure.js';
import { scanWith } from './scan.js';

/** @typedef {import('../state.js').State} State */

/** The roles that count as inputs. */
const INPUT_ROLES = ['textbox', 'searchbox', 'combobox'];

/**
 * Keeps the first few fields of each rank. Which ranks apply is decided in Go,
 * since a frame cannot know whether an earlier one holds the target.
 * @param {State} state
 * @param {(field: Element) => {relation?: string, matched?: boolean} | undefined} relate
 */
function shortlist(state, relate) {
  const active = activeElement();
  /** @type {Record<string, number>} */
  const taken = {};
  return state.walk.fields.flatMap((field, order) => {
    const link = relate(field);
    if (!link) return [];
    const entry = { ...link, rendered: isRendered(field), focused: field === active };
    const rank = `${entry.relation}${entry.matched}${entry.rendered}${entry.focused}`;
    if (taken[rank] >= state.query.details || isSensitive(field)) return [];
    taken[rank] = (taken[rank] ?? 0) + 1;
    return [{ ...entry, order, ref: referTo(state, field) }];
  });
}

/**
 * Lists the fields that have to do with a reference's first element, or are its others.
 * @param {State} state
 * @param {number} ref
 */
export function relatives(state, ref) {
  const elements = elementsOf(state, ref);
  const [target] = elements;
  if (!target) return [];
  const matched = new Set(elements);
  const labelled = labelledBy(target);
  const isInside = isTextControl(target) ? () => false : insideTest(target);
  const relationOf = (/** @type {Element} */ field) => {
    if (field === target) return 'target';
    if (field === labelled) return 'labelled_by_target';
    return isInside(field) ? 'inside_target' : undefined;
  };
  return shortlist(state, (field) => {
    const link = { relation: relationOf(field), matched: matched.has(field) };
    return link.relation || link.matched ? link : undefined;
  });
}

/**
 * @param {State} state
 * @param {number[]} found The finders' references.
 */
export function inventoryOf(state, found) {
  const exposureOf = exposer(state);
  const inventory = { inputs: 0, other: 0, sensitive: 0, needsTree: state.walk.unsure.some((element) => !state.tree.roles.has(element) && mayBeField(element)) };
  for (const field of state.walk.fields) {
    if (isSensitive(field)) {
      inventory.sensitive++;
      continue;
    }
    const { role, settled, custom } = exposureOf(field);
    inventory[INPUT_ROLES.includes(role) ? 'inputs' : 'other']++;
    inventory.needsTree ||= !settled || custom !== null;
  }
  return { ...inventory, shortlist: shortlist(state, () => ({})), relatives: found.map((ref) => relatives(state, ref)) };
}

/**
 * A custom element can give itself a role only once it is defined.
 * @param {Element} element One of the walk's unsure elements.
 */
export function mayBeField(element) {
  return isCustom(element) || attribute(element, 'role') !== null;
}

/**
 * Does what scan does, and counts the fields too.
 * @param {State} state
 * @param {import('./scan.js').Query} asked
 * @param {number[]} named
 * @param {Node[]} nodes
 */
export function scanAndCount(state, asked, named, ...nodes) {
  return scanWith(state, asked, named, nodes, (_, found) => ({ inventory: inventoryOf(state, found) }));
}
