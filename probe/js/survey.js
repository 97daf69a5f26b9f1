// Counts a document's fields, and sets out what to ask the accessibility tree.

import { chainOf, get, hasBox, isShown, matches } from './dom.js';
import { FIELD_ROLES, isSensitive } from './fields.js';
import { grouper } from './groups.js';
import { search } from './locate.js';
import { shortlist } from './shortlist.js';
import { secretTest, spokesman } from './spokesman.js';
import { ariaHiddenAt, inertAt, isBehindModal } from './states.js';

/**
 * @typedef {import('./locate.js').Held & {listed: Element[], unasked: Element[], boxless: Map<number, Element[]>, boxes: string}} Surveyed
 */

// docs/limits.md states these. The browser visits every shadow root on each look-up,
// so a look-up costs about 100 units and 1 more for each root. A unit is about 2.5 µs.
const MAX_COST = 1e6;
const EXACT_COST = 25000;
const EXACT_COST_PER_ELEMENT = 6;

/**
 * @param {import('./locate.js').Scan} scan
 * @param {number} lookUps
 */
function lookUpCost(scan, lookUps) {
  return lookUps * (100 + scan.roots.length);
}

/**
 * Groups fields exactly if the look-ups would cost well under a read of the whole tree.
 * @param {import('./locate.js').Scan} scan
 * @param {Element[]} fields
 * @returns {number[]} Each field's group.
 */
function groupNumbers(scan, fields) {
  const exact = fields.map(grouper(scan, true));
  const allowance = Math.min(MAX_COST / 2, Math.max(EXACT_COST, EXACT_COST_PER_ELEMENT * scan.elements));
  return lookUpCost(scan, new Set(exact).size) <= allowance ? exact : fields.map(grouper(scan, false));
}

/**
 * An element with no box has no role that script can read, yet it is exposed if it
 * has display:contents or is a canvas's content. So the tree is asked about one of
 * each group of those, and of all on a page where an element's id hides the
 * console's getAccessibleRole.
 * @param {import('./locate.js').Scan} scan
 */
function boxlessGroups(scan) {
  const hidden = 'getAccessibleRole' in globalThis;
  const mayBeExposed = (/** @type {Element} */ element) => getComputedStyle(element).display === 'contents' || matches(element, 'canvas *');
  const boxless = scan.unsure.filter((element) => hidden || (!hasBox(element) && mayBeExposed(element)));
  return boxless.length > 0 ? [...Map.groupBy(boxless, grouper(scan, false)).values()] : [];
}

/**
 * Does what search does, and counts the fields too.
 * @param {Surveyed} held
 * @param {string} text
 * @param {import('./fields.js').Rules} rules
 * @param {number} budget
 * @param {Node | 'focused' | null} node
 */
export function survey(held, text, rules, budget, node) {
  return search(held, text, rules, node, () => count(held, budget));
}

/**
 * Groups the fields. The elements to ask about are left in held by index, for
 * Runtime.getProperties.
 * @param {Surveyed} held
 * @param {number} budget
 */
function count(held, budget) {
  const { scan } = held;
  const target = scan.matched.at(0);
  const stranger = target && !scan.fields.includes(target) ? [target] : [];
  const { true: secrets = [], false: plain = [] } = Object.groupBy([...scan.fields, ...stranger], (element) => `${isSensitive(element, scan.rules)}`);
  const numbers = groupNumbers(scan, plain);
  /** @type {Map<number, {index: number, members: Element[]}>} */
  const groups = new Map();
  /** @type {Map<Element, number>} */
  const groupOf = new Map();
  for (const [i, element] of plain.entries()) {
    const number = element === stranger[0] ? 0 : numbers[i];
    const group = groups.get(number) ?? { index: groups.size, members: [] };
    groups.set(number, group);
    group.members.push(element);
    groupOf.set(element, group.index);
  }

  scan.unsure = scan.unsure.filter((element) => matches(element, ':defined'));
  const holdsSecret = secretTest(scan, secrets);
  held.length = 0;
  held.unasked = [];
  const summaries = [...groups].map(([number, { members }]) => {
    const element = spokesman(members, holdsSecret);
    if (!element) held.unasked.push(members[0]);
    const ask = element ? held.push(element) - 1 : -1;
    return { size: members.length, ask, stranger: number === 0, shown: isShown(members[0]) };
  });
  held.boxless = new Map();
  for (const members of boxlessGroups(scan)) {
    const element = spokesman(members, holdsSecret);
    if (element) held.boxless.set(held.push(element) - 1, members);
  }
  if (lookUpCost(scan, held.length) > MAX_COST) throw 'too_large';
  const needsRoles = scan.unsure.length + held.unasked.length > 0;
  // A look-up builds the cache that readRoles needs. The root's holds no text.
  if (needsRoles && held.length === 0) held.push(get(document, 'documentElement'));
  held.boxes = boxesOfAsked(held);
  return {
    secrets: secrets.filter((element) => element !== stranger[0]).length,
    stranger: stranger.length > 0,
    groups: summaries,
    asks: held.length,
    needsRoles,
    shortlist: shortlist(held, groupOf, budget),
  };
}

/** @param {Surveyed} held */
function boxesOfAsked(held) {
  return held.map((asked) => asked instanceof Element && isShown(asked)).join();
}

/**
 * Whether the elements that were asked about still speak for their groups.
 * @param {Surveyed} held
 */
export function isIntact(held) {
  return held.boxes === boxesOfAsked(held);
}

/**
 * Reads roles that no look-up may or can give, with the console's
 * getAccessibleRole. That is quick only while the accessibility cache is held.
 * @param {Surveyed} held
 * @param {number[]} boxlessFields Indexes of asked elements that have a field's role.
 * @param {(element: Element) => string | null | undefined} roleOf
 */
export function readRoles(held, boxlessFields, roleOf) {
  const vouched = new Set(boxlessFields.flatMap((index) => held.boxless.get(index) ?? []));
  // If the caller drops the cache meanwhile, each call rebuilds it. Do not hold the page for that.
  const deadline = performance.now() + 2000;
  const found = held.scan.unsure.filter((element) => {
    if (performance.now() > deadline) throw 'too_large';
    const role = typeof roleOf === 'function' && roleOf(element);
    return role ? FIELD_ROLES.includes(role) : vouched.has(element);
  });
  held.confirmed = new Set([...(held.confirmed ?? []), ...found]);
  return {
    found: found.length,
    unasked: held.unasked.map((element) => {
      const chain = chainOf(element);
      const exposed = isShown(element) && inertAt(chain) < 0 && ariaHiddenAt(chain) < 0 && !isBehindModal(held.scan, chain);
      return { exposed, role: (exposed && roleOf(element)) || 'none' };
    }),
  };
}
