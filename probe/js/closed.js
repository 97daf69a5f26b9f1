// The search for closed shadow roots. Script cannot see one, but the protocol
// names it when it describes the host. That also sends the host's attributes, so
// likely hosts are asked first, and those that may mirror a value last.

import { closedRoots, query } from './dom.js';
import { mayHost } from './locate.js';

/** @typedef {import('./locate.js').Held} Held */

const MAX_HOSTS = 100000;

/** @param {Element} element */
function rankOf(element) {
  if (element.getAttributeNames().some((name) => name.includes('value'))) return 3;
  if (element.localName.includes('-')) return 0;
  return element.firstElementChild || /\S/.test(element.textContent ?? '') ? 2 : 1;
}

/**
 * Returns the likeliest hosts that have not been asked, or none when all have.
 * @param {Held} held
 */
export function possibleHosts(held) {
  const asked = (held.asked ??= new Set());
  // Not shadowOf: another probe may have adopted a root since this one's walk.
  const entered = new Set(held.scan.roots.map((root) => root instanceof ShadowRoot && root.host));
  /** @type {Element[][]} */
  const ranks = [[], [], [], []];
  for (const root of held.scan.roots) {
    for (const element of query(root, '*')) {
      if (mayHost(element) && !asked.has(element) && !entered.has(element)) ranks[rankOf(element)].push(element);
    }
  }
  const hosts = ranks.find((rank) => rank.length > 0) ?? [];
  for (const host of hosts) asked.add(host);
  if (asked.size > MAX_HOSTS) throw 'too_large';
  return hosts;
}

/**
 * Remembers closed roots for as long as their hosts live.
 * @param {Held} _held
 * @param {ShadowRoot[]} roots
 */
export function adopt(_held, ...roots) {
  for (const root of roots) closedRoots.set(root.host, root);
}
