// The first call in each document: a walk, and a summary of it in numbers.

import { activeElement, attribute, chainOf, closedRoots, get, hasMatch, isInDocument, isPlain, isRendered, isShown, rootOf } from '../dom.js';
import { isSensitive } from '../fields.js';
import { elementsOf, referTo, referToSearch } from '../state.js';
import { inertAt, isBehindModal } from '../states.js';
import { tally } from './tally.js';
import { isKnownField, mayHost, nodesAt, walkDocument } from './walk.js';

/**
 * @typedef {import('../state.js').State} State
 *
 * @typedef {object} Query See page.Query.
 * @property {{css?: string, xpath?: string, focus?: boolean}[]} finders
 * @property {import('../detail/examine.js').Options} [examine]
 * @property {import('./tally.js').Search[][]} questions
 * @property {boolean} skim Whether the document is taken to have no shadow root.
 * @property {number} details How many fields of a page get a detail.
 */

/**
 * Numbers each root element that this document has had. document.open() changes
 * nothing else, and the browser's own id comes only with the element's attributes.
 * @type {WeakMap<Element, number>}
 */
const rootNumbers = new WeakMap();
let rootsSeen = 0;

/** @param {Query['finders'][number]} finder */
function isValid({ css, xpath }) {
  try {
    if (css) new DocumentFragment().querySelector(css);
    if (xpath) nodesAt(xpath);
    return true;
  } catch {
    return false;
  }
}

/**
 * Says what a reference holds, and whether its first element is sensitive.
 * @param {State} state
 * @param {number} ref
 */
export function foundAt(state, ref) {
  const elements = elementsOf(state, ref);
  const [first] = elements;
  return { ref, count: elements.length, sensitive: first && isSensitive(first), isField: first && isKnownField(state, first) };
}

/**
 * Says where a child frame's element stands in this document.
 * @param {State} state
 * @param {Element} owner
 * @param {number} order
 */
function placeOf(state, owner, order) {
  const chain = chainOf(owner);
  // Measuring what is hidden or skipped would lay it out, and so resize the frame inside.
  const { width, height } = isShown(owner) ? owner.getBoundingClientRect() : { width: Number(isRendered(owner)), height: 1 };
  const address = attribute(owner, owner instanceof HTMLObjectElement ? 'data' : 'src') ?? '';
  return {
    ref: referTo(state, owner),
    order,
    area: width * height,
    focused: owner === activeElement(),
    scrolls: !/^(no|noscroll|off)$/i.test(attribute(owner, 'scrolling') ?? ''),
    inert: isRendered(owner) && (inertAt(chain) >= 0 || isBehindModal(state.walk, chain)),
    loads: attribute(owner, 'srcdoc') !== null || !/^\s*(javascript:|about:|$)/i.test(address),
    skipped: !isShown(owner) && isRendered(owner),
    lazy: attribute(owner, 'loading')?.toLowerCase() === 'lazy',
  };
}

/** A style attribute that only places and sizes, and so has no room for text. */
const LAYOUT_ONLY = /^(\s*[a-z][a-z-]*\s*:\s*(none|auto|block|absolute|fixed|relative|[\d.]+(px|%|vh|vw|r?em)?)\s*(;|$))*\s*$/;

/**
 * An embed element does not show its window, so Go has to have the browser describe it.
 * This says whether it may. A frame's address and name come with the frame tree anyway.
 * @param {Element} owner
 */
function isDescribableEmbed(owner) {
  return owner instanceof HTMLEmbedElement && isPlain(owner, 'src', 'name', 'type', 'width', 'height', 'style') && LAYOUT_ONLY.test(attribute(owner, 'style') ?? '');
}

/**
 * Remembers the closed roots that nodes are, or are in, for as long as their hosts live.
 * @param {State} _state
 * @param {Node[]} nodes
 */
export function adopt(_state, ...nodes) {
  for (const node of nodes) {
    for (let root = rootOf(node); root instanceof ShadowRoot; root = rootOf(root.host)) {
      // The browser's own roots, as in an input, have other hosts.
      if (mayHost(root.host) && !get(root.host, 'shadowRoot')) closedRoots.set(root.host, root);
    }
  }
}

/**
 * Walks the document and sums it up.
 * @param {State} state
 * @param {Query} asked
 * @param {number[]} named The finders that the first of nodes are for.
 * @param {Node[]} nodes After those, nodes to adopt.
 * @param {(state: State, found: number[]) => object} [more] Adds to the summary.
 * @returns {unknown[]} The summary as JSON, the tree's primer, and then each place's
 *   window, if it shows one. The protocol gives a window as its frame's id.
 */
export function scanWith(state, asked, named, nodes, more) {
  const invalid = asked.finders.findIndex((finder) => !isValid(finder));
  if (invalid >= 0) return [JSON.stringify({ invalid }), state.tree.primer];
  state.query = asked;
  named.forEach((finder, i) => (state.nodes[finder] = nodes[i]));
  adopt(state, ...nodes);
  const walk = walkDocument(state);

  const found = asked.finders.map((_, i) => referToSearch(state, () => (state.walk.matches[i].every(isInDocument) ? state.walk : walkDocument(state)).matches[i]));
  const windows = walk.owners.map((owner) => Reflect.get(owner, 'contentWindow'));
  const framed = walk.owners.flatMap((owner, order) => (windows[order] || isDescribableEmbed(owner) ? [order] : []));
  const root = get(document, 'documentElement');
  if (!rootNumbers.has(root)) rootNumbers.set(root, ++rootsSeen);
  const active = activeElement();
  const summary = {
    root: rootNumbers.get(root),
    loading: get(document, 'readyState') === 'loading',
    hasContent: framed.length > 0 || walk.matches.some((list) => list.length > 0) || hasMatch(document, 'textarea,select,input:not([type]),input[type=text i]') || walk.fields.length > 0,
    found: found.map((ref) => foundAt(state, ref)),
    places: framed.map((order) => placeOf(state, walk.owners[order], order)),
    hiddenFrames: walk.owners.filter((owner) => owner instanceof HTMLEmbedElement && !isDescribableEmbed(owner)).length,
    focusBelow: active !== null && walk.owners.includes(active),
    hasFocus: get(document, 'hasFocus').call(document),
    tallies: tally(state, asked.questions),
    ...more?.(state, found),
  };
  return [JSON.stringify(summary), state.tree.primer, ...framed.map((order) => windows[order])];
}

/**
 * @param {State} state
 * @param {Query} asked
 * @param {number[]} named
 * @param {Node[]} nodes
 */
export function scan(state, asked, named, ...nodes) {
  return scanWith(state, asked, named, nodes);
}

/**
 * The first element of a reference, for Go to take a handle on.
 * @param {State} state
 * @param {number} ref
 */
export function elementAt(state, ref) {
  return elementsOf(state, ref).at(0);
}
