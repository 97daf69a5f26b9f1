// The details of the chosen fields. Nothing here reads a value or returns text:
// the strings are tag names and CSS keywords, which Go checks against its lists.

import { boundsOf, mapperOf } from './boxes.js';
import { activeElement, attribute, chainOf, get, hasBox, isInDocument, labelsOf } from './dom.js';
import { isSensitive } from './fields.js';
import { clickBox, clickFindings, fieldFindings, sharedFindings } from './findings.js';
import { ariaHiddenAt, isTrue } from './states.js';

/**
 * @typedef {import('./survey.js').Surveyed} Surveyed
 * @typedef {import('./findings.js').Sight} Sight
 * @typedef {import('./findings.js').Depths} Depths
 */

const ANCESTORS = 6;

/**
 * The page makes up the names of custom and unknown elements, so they stay here.
 * @param {Element} element
 */
function tagOf(element) {
  const name = get(element, 'localName');
  if (name.includes('-')) return '-';
  const known = element instanceof SVGSVGElement || (element instanceof HTMLElement && !(element instanceof HTMLUnknownElement));
  return known ? name : '';
}

/** @param {Element} element */
function ancestorOf(element) {
  const { display, visibility, opacity } = getComputedStyle(element);
  return {
    tag: tagOf(element),
    display,
    visibility,
    opacity: Number(opacity || 1),
    hidden: attribute(element, 'hidden') !== null,
    inert: attribute(element, 'inert') !== null,
    ariaHidden: isTrue(element, 'aria-hidden'),
  };
}

/** @param {Depths[]} sets */
function observed(...sets) {
  return Object.fromEntries(sets.flatMap(Object.entries).filter(([, depth]) => depth >= 0));
}

/**
 * Describes one field. A sensitive one gets findings if asked, and no more.
 * @param {import('./locate.js').Scan} scan
 * @param {Element | undefined} element
 * @param {boolean} scrolls
 * @param {boolean} evenSensitive
 */
function probeInput(scan, element, scrolls, evenSensitive) {
  if (!element || !isInDocument(element)) return { gone: true };
  const sensitive = isSensitive(element, scan.rules);
  if (sensitive && !evenSensitive) return { sensitive };

  const chain = chainOf(element);
  const own = fieldFindings(chain);
  const shared = sharedFindings(scan, chain);
  // A wrapper with display:contents has no box to be right or wrong.
  const boxless = shared.not_rendered >= 0 || (own.not_editable >= 0 && getComputedStyle(element).display === 'contents');
  const box = boxless ? null : clickBox(element);
  const { depths, ...sight } = clickFindings(chain, { shown: box, reach: box }, scrolls, shared);
  const seen = { sensitive, sight, findings: observed(own, shared, depths) };
  if (sensitive) return seen;

  const has = (/** @type {string[]} */ ...names) => names.some((name) => attribute(element, name));
  const [left, top, right, bottom] = boxless ? [0, 0, 0, 0] : boundsOf(element);
  return {
    ...seen,
    tag: tagOf(element),
    inputType: element instanceof HTMLInputElement ? element.type : '',
    editable: [own.disabled, own.readonly, own.not_editable].every((depth) => depth < 0),
    focused: element === activeElement(),
    width: right - left,
    height: bottom - top,
    hasLabel: labelsOf(element).length > 0,
    hasAriaLabel: has('aria-label', 'aria-labelledby') || Boolean(get(element, 'ariaLabelledByElements')?.length),
    hasPlaceholder: has('placeholder', 'aria-placeholder'),
    hasMaxLength: (element instanceof HTMLInputElement || element instanceof HTMLTextAreaElement) && element.maxLength >= 0,
    ancestors: chain.slice(1, 1 + ANCESTORS).map(ancestorOf),
    ancestorsTruncated: chain.length > 1 + ANCESTORS,
  };
}

/**
 * @param {Surveyed} held
 * @param {number[]} ids From the shortlist, or -1 for a sensitive target.
 * @param {boolean} scrolls False if the frame's element forbids scrolling.
 */
export function inspect(held, ids, scrolls) {
  return ids.map((id) => probeInput(held.scan, id < 0 ? held.scan.matched[0] : held.listed[id], scrolls, id < 0));
}

/**
 * Carries fields of a child frame out through its element: what this document
 * puts in their way, and where they are in its viewport.
 * @param {import('./locate.js').Held} held
 * @param {number} id From place.
 * @param {Sight[]} sights In the child's viewport.
 * @param {boolean} scrolls
 */
export function carry(held, id, sights, scrolls) {
  const owner = held.frames?.[id];
  if (!owner || !isInDocument(owner)) return null;
  const chain = chainOf(owner);
  if (!hasBox(owner)) {
    // Reading the styles of a hidden frame's element would make the browser render the frame.
    const findings = observed({ not_rendered: 0, aria_hidden: ariaHiddenAt(chain) });
    return sights.map(() => ({ sight: { shown: null, reach: null }, findings }));
  }
  const shared = sharedFindings(held.scan, chain);
  const style = getComputedStyle(owner);
  const inset = [owner.clientLeft + parseFloat(style.paddingLeft), owner.clientTop + parseFloat(style.paddingTop)];
  const map = mapperOf(chain);
  const outside = (/** @type {number[] | null} */ box) => box && map(box.map((side, i) => side + inset[i % 2]));
  const shut = owner.clientWidth === 0 || owner.clientHeight === 0;
  return sights.map(({ shown, reach }) => {
    const sight = shut ? { shown: null, reach: [0, 0, 0, 0] } : { shown: outside(shown), reach: outside(reach) };
    const { depths, ...after } = clickFindings(chain, sight, scrolls, shared);
    return { sight: after, findings: observed(shared, depths) };
  });
}
