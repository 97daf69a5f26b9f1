// The hunt for closed shadow roots. Script cannot see one, but the browser names it
// when it describes the host. That also sends the host's attributes, so only a
// plain host is described in the open.
//
// Any other host is described in a reply that is made to fail. Nothing is sent, but
// the browser has by then given the root a node id, and ids count up. So the ids of
// two new nodes, described just before and after the host, enclose the root's.

import { chainOf, get, isPlain, parentOf, query } from '../dom.js';
import { referTo } from '../state.js';
import { countIn } from './tally.js';
import { mayHost } from './walk.js';

/**
 * @typedef {import('../state.js').State} State
 *
 * @typedef {object} Hunt
 * @property {Set<Element>} asked
 * @property {Element[]} guarded Asked hosts that are not plain, likeliest first.
 * @property {Set<Element>} cleared Hosts that a count has ruled out.
 * @property {{search: string, hosts: Element[]}[]} parts From splitHosts.
 * @property {Text[]} fences From encloseHosts.
 */

// docs/limits.md states these.
const PLAIN_BATCH = 512;
const GUARDED_BATCH = 96;
const GUESSES = 32;
const PARTS = 12;

/**
 * The latest runs of enclosing nodes. A root gets its id only once, so a call that
 * overlaps another, or follows one that was cancelled, needs that one's run too.
 * @type {{fences: Text[], at: number}[]}
 */
let firstRuns = [];
const enclosed = new WeakSet();

/** @param {State} state */
function huntOf(state) {
  return (state.hunt ??= { asked: new Set(), guarded: [], cleared: new Set(), parts: [], fences: [] });
}

/**
 * The elements that could have a root that script has not seen, likeliest first.
 * @param {State} state
 */
function suspects(state) {
  const { walk } = state;
  const { asked, cleared } = huntOf(state);
  // Not shadowOf: another call may have adopted a root since this one's walk.
  const entered = new Set(walk.roots.map((root) => root instanceof ShadowRoot && root.host));
  const near = new Set([...walk.matches.flatMap((list) => list.slice(0, 1)), ...walk.owners, ...walk.fields].slice(0, 32).flatMap(chainOf));
  /** @type {Element[][]} */
  const ranks = [[], [], [], []];
  for (const root of walk.roots) {
    for (const element of query(root, '*')) {
      if (!mayHost(element) || asked.has(element) || entered.has(element) || cleared.has(element)) continue;
      const rank = [near.has(element), element.localName.includes('-'), !element.firstChild, true].indexOf(true);
      ranks[rank].push(element);
    }
  }
  return ranks.flat();
}

/**
 * Takes the next hosts to ask about.
 * @param {State} state
 * @returns {unknown[]} Some facts as JSON, and then the plain hosts.
 */
export function plainHosts(state) {
  const hunt = huntOf(state);
  const all = suspects(state);
  const { true: plain = [], false: guarded = [] } = Object.groupBy(all.slice(0, PLAIN_BATCH), (host) => `${isPlain(host)}`);
  const batch = guarded.slice(0, GUARDED_BATCH);
  for (const host of [...plain, ...batch]) hunt.asked.add(host);
  hunt.guarded.push(...batch);
  const left = all.length - plain.length - batch.length;
  return [JSON.stringify({ guarded: batch.length, left, certain: left + hunt.guarded.length + hunt.cleared.size === 0 }), ...plain];
}

/**
 * Has the browser give ids to the roots of the latest guarded hosts. Its reply fails.
 * @param {State} state
 * @param {number} count
 */
export function encloseHosts(state, count) {
  const hosts = huntOf(state).guarded.slice(-count);
  const fences = Array.from({ length: hosts.length + 1 }, () => new Text());
  // Only the first run around a host can hold its root's id, unless the root is new.
  const LIFE = 10000;
  const now = performance.now();
  const isFirst = hosts.some((host) => !enclosed.has(host));
  for (const host of hosts) enclosed.add(host);
  firstRuns = [...firstRuns.filter(({ at }) => now - at < LIFE).slice(-3), ...(isFirst ? [{ fences, at: now }] : [])];
  huntOf(state).fences = fences;
  return [fences[0], ...hosts.flatMap((host, i) => [host, fences[i + 1]]), spoiler()];
}

/**
 * A value that is nested too deeply for the renderer to write as JSON, so that it
 * sends an error in place of the whole reply. A getter that throws is no substitute:
 * up to Chromium 150 at least, it crashes the renderer.
 */
export function spoiler() {
  /** @type {unknown[]} */
  let nest = [];
  for (let depth = 0; depth < 200; depth++) nest = [nest];
  return nest;
}

/**
 * The enclosing nodes, with a null after each run of them.
 * @param {State} state
 */
export function allFences(state) {
  return [...new Set([huntOf(state).fences, ...firstRuns.map((run) => run.fences)])].flatMap((run) => [...run, null]);
}

/**
 * References to the likeliest guarded hosts that have shown no root.
 * @param {State} state
 */
export function guardedHosts(state) {
  const entered = new Set(state.walk.roots.map((root) => root instanceof ShadowRoot && root.host));
  return huntOf(state).guarded.filter((host) => !entered.has(host)).slice(0, GUESSES).map((host) => referTo(state, host));
}

/**
 * Splits the suspects into parts that a search can count apart. A host's part
 * depends on the highest position among siblings that it or an ancestor has.
 * @param {State} state
 * @param {string} search It starts with :host.
 * @param {number[]} counts The browser's, for the last parts. A part that holds no
 *   more than script can see is ruled out.
 * @returns {string[]} A search for each part, or none if splitting cannot help.
 */
export function splitHosts(state, search, counts) {
  const hunt = huntOf(state);
  const empty = hunt.parts.filter((part, i) => counts[i] <= countIn(state.walk.roots, { text: part.search, way: 'selector' }));
  for (const part of empty) for (const host of part.hosts) hunt.cleared.add(host);
  const hosts = suspects(state);
  hunt.parts = [];
  if (hosts.length <= GUARDED_BATCH || (counts.length > 0 && empty.length === 0)) return [];

  /** @type {Map<Element | null, number>} */
  const highest = new Map();
  /** @returns {number} */
  const highestOf = (/** @type {Element | null} */ element) => {
    if (!element) return 0;
    if (!highest.has(element)) {
      const siblings = [...get(/** @type {Element} */ (get(element, 'parentNode')), 'children')];
      const above = highestOf(parentOf(element));
      siblings.forEach((sibling, i) => highest.set(sibling, Math.max(above, i + 1)));
    }
    return highest.get(element) ?? 0;
  };
  const sorted = hosts.toSorted((a, b) => highestOf(a) - highestOf(b));
  const size = Math.ceil(sorted.length / PARTS);
  for (let start = 0; start < sorted.length; start += size) {
    const part = sorted.slice(start, start + size);
    const range = `:nth-child(n+${highestOf(part[0])}):nth-child(-n+${highestOf(part[part.length - 1])})`;
    hunt.parts.push({ search: search.replace(':host', `:host-context(${range})`), hosts: part });
  }
  return hunt.parts.map((part) => part.search);
}
