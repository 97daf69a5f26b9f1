// The details of the chosen fields. Nothing here reads a value or returns text:
// the strings are tag names and CSS keywords, which Go checks against its lists.

import { activeElement, attribute, chainOf, get, labelsOf } from '../dom.js';
import { exposer } from '../scan/exposure.js';
import { elementsOf } from '../state.js';
import { isTrue } from '../states.js';
import { boundsOf } from './boxes.js';
import { mustNotMeasure, observe } from './observe.js';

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

/**
 * Describes the first element of each reference. One that has gone, or is sensitive,
 * gets null.
 * @param {import('../state.js').State} state
 * @param {number[]} refs
 * @param {import('./findings.js').Options} options
 */
export function describe(state, refs, options) {
  const elements = refs.map((ref) => elementsOf(state, ref).at(0));
  const exposureOf = exposer(state);
  return elements.map((element) => {
    const seen = element && observe(state, element, options);
    if (!seen || seen.sensitive) return null;
    const chain = chainOf(element);
    const has = (/** @type {string[]} */ ...names) => names.some((name) => attribute(element, name));
    const [left, top, right, bottom] = options.skipped || 'not_rendered' in seen.findings || mustNotMeasure(state, chain) ? [0, 0, 0, 0] : boundsOf(element);
    const { role, exposed } = exposureOf(element);
    const markup = {
      tag: tagOf(element),
      inputType: element instanceof HTMLInputElement ? element.type : '',
      role,
      exposed,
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
    return { ...seen, markup };
  });
}
