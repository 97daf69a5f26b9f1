// Asks the browser what markup does not settle, without letting typed text out.
//
// The console's getAccessibleRole gives a role and no text. It does not say whether
// a custom element has hidden itself through its ElementInternals. Only a look-up
// does, and the reply to one holds the element's name and value. So a look-up is
// never about a native field: it is about a witness, which has neither.

import { activeElement, chainOf, get, hasBox, matches, query, shadowOf } from '../dom.js';
import { FIELD_ROLES, isEditable, isSensitive, isTextControl, takesText } from '../fields.js';
import { elementsOf } from '../state.js';
import { inventoryOf, mayBeField } from './count.js';
import { exposer, isBoxlessButShown, isCustom } from './exposure.js';
import { foundAt } from './scan.js';
import { walkDocument } from './walk.js';

/**
 * @typedef {import('../state.js').State} State
 * @typedef {(element: Element) => string | null | undefined} RoleOf
 */

// docs/limits.md states these. The browser visits every shadow root on each look-up,
// so a look-up costs about 100 units and 1 more for each root. A unit is about 2.5 µs.
const MAX_COST = 1e6;
const USUAL_COST = 25000;
const USUAL_COST_PER_ELEMENT = 6;

// These have no value, and take no name from their content.
const SILENT_TAGS = 'div,span,p,slot,section,li,form';
const SILENT_ROLES = ['generic', 'none', 'group', 'paragraph', 'form', 'dialog', 'region', 'list', 'listitem'];

/**
 * Whether nothing in the element's markup can give it a name, a description or a value.
 * @param {Element} element
 */
function isNameless(element) {
  const names = /^(title|alt|placeholder|aria-(label|desc|value|placeholder|role|braille|key|error|details|active|owns|controls|flowto|actions))/;
  return !isEditable(element) && !Element.prototype.getAttributeNames.call(element).some((name) => names.test(name));
}

/**
 * Whether the element has no text and no control in it, and cannot be taking keys.
 * @param {Element} element
 * @returns {boolean}
 */
function isVacant(element) {
  const shadow = shadowOf(element);
  const all = [element, ...query(element, '*'), ...(shadow ? query(shadow, '*') : [])];
  return !/\S/.test(`${element.textContent}${shadow?.textContent ?? ''}`) && element !== activeElement() &&
    all.every((inner) => inner === element || (isNameless(inner) && !shadowOf(inner) && !matches(inner, 'input,textarea,select')));
}

/**
 * Whether a field holds text, or a choice other than the one that it began with.
 * @param {Element} field
 */
function isFilled(field) {
  if (field instanceof HTMLSelectElement) return [...field.options].some((option, i) => option.selected && !option.defaultSelected && i > 0);
  return isTextControl(field) ? field.value !== '' : /\S/.test(get(field, 'textContent') ?? '');
}

/**
 * Returns a test of whether a look-up of an element can hold nothing typed.
 * @param {State} state
 * @returns {(element: Element, role: string | undefined) => boolean}
 */
function silenceTest({ walk }) {
  const fields = new Set(walk.fields);
  const active = activeElement();
  // While every field is empty, an attribute has nothing to mirror.
  const isUntouched = !walk.fields.some(isFilled) && !(active && (fields.has(active) || takesText(active)));
  const aboveFields = new Set(isUntouched ? walk.fields.flatMap(chainOf) : []);
  return (element, role) => {
    if (isUntouched && isCustom(element) && aboveFields.has(element)) return true;
    // A label can name a custom element that is associated with forms.
    if (!isNameless(element) || matches(element, ':enabled,:disabled')) return false;
    if (matches(element, `:is(${SILENT_TAGS}):not([role])`)) return !fields.has(element);
    return (isCustom(element) || matches(element, '[role]')) && (SILENT_ROLES.includes(role ?? '') || isVacant(element));
  };
}

/**
 * Lists elements whose look-ups tell whether a custom element hides a field, or is
 * a field with no box. Until one is seen to hide, the list is kept short enough to
 * cost well under a read of the whole tree: first come the target's and the focus's,
 * then one of each sort, and then the rest.
 * @param {State} state
 * @param {{index: number, hidden: boolean, role: string}[]} answers To the last list.
 */
export function witnesses(state, answers) {
  const { tree } = state;
  for (const { index, hidden, role } of answers) {
    const { element, subject } = tree.witnesses[index];
    tree.asked.add(subject);
    if (hidden) tree.hiders.add(subject);
    if (element === subject && role && !tree.roles.has(element)) tree.roles.set(element, role);
  }
  const walk = answers.some(({ role }) => FIELD_ROLES.includes(role)) ? walkDocument(state) : state.walk;
  const exposureOf = exposer(state);
  // Before the roles are read, a custom element is hoped to have none.
  const isSilent = silenceTest(state);
  const maySpeak = (/** @type {Element} */ element) => isSilent(element, tree.roles.size === 0 ? 'generic' : tree.roles.get(element));

  /** @type {Map<Element, Element | undefined>} */
  const witnessOf = new Map();
  const urgent = new Set([activeElement(), ...walk.matches.map((list) => list.at(0))]);
  for (const field of walk.fields.toSorted((a, b) => Number(urgent.has(b)) - Number(urgent.has(a)))) {
    const { custom } = exposureOf(field);
    if (!custom || tree.asked.has(custom) || witnessOf.get(custom) || isSensitive(field)) continue;
    // Hiding is inherited, so anything inside the custom element will do.
    const chain = chainOf(field);
    const inside = () => [...chain.slice(1, Math.max(1, chain.indexOf(custom))), ...query(shadowOf(custom) ?? custom, SILENT_TAGS)].filter((element) => hasBox(element)).find(maySpeak);
    witnessOf.set(custom, maySpeak(custom) ? custom : inside());
    // Failing that, a custom element further up can still be asked.
    const outer = chain.slice(chain.indexOf(custom) + 1).find((above) => isCustom(above) && maySpeak(above));
    if (!witnessOf.get(custom) && outer && !tree.asked.has(outer)) witnessOf.set(outer, outer);
  }
  const roleUnknown = (/** @type {Element} */ element) => tree.roles.size > 0 && !tree.roles.has(element) && !tree.asked.has(element) && mayBeField(element);
  for (const element of walk.unsure) if (roleUnknown(element) && exposureOf(element).exposed && maySpeak(element)) witnessOf.set(element, element);

  const sorts = new Set();
  const all = [...witnessOf].flatMap(([subject, element]) => (element ? [{ element, subject }] : []));
  const { true: first = [], false: rest = [] } = Object.groupBy(all, ({ subject }) => `${sorts.size < sorts.add(`${get(subject, 'localName')} ${subject.getAttributeNames()}`).size}`);
  const cost = 100 + walk.roots.length;
  if (tree.hiders.size > 0 && all.length * cost > MAX_COST) throw 'too_large';
  const allowed = tree.hiders.size > 0 ? all.length : Math.max(USUAL_COST, USUAL_COST_PER_ELEMENT * walk.elements) / cost - tree.asked.size;
  tree.witnesses = [...first, ...rest].slice(0, Math.max(0, Math.ceil(allowed)));
  return tree.witnesses.map(({ element }) => element);
}

/**
 * Reads the roles that markup does not settle, and counts again. It is quick only
 * while the accessibility cache is held.
 * @param {State} state
 * @param {number[]} found The finders' references.
 * @param {RoleOf | Element} roleOf An element's id can hide the console's function.
 */
export function readRoles(state, found, roleOf) {
  const { tree } = state;
  const exposureOf = exposer(state);
  const doubtful = [...state.walk.unsure.filter(mayBeField), ...state.walk.fields.filter((field) => !exposureOf(field).settled), ...tree.witnesses.map(({ element }) => element)];
  const isFirst = tree.roles.size === 0;
  // If the caller drops the cache meanwhile, each call rebuilds it. Do not hold the page for that.
  const deadline = performance.now() + 2000;
  let isFieldFound = false;
  let isAnyUnknown = false;
  for (const element of doubtful) {
    if (tree.roles.has(element)) continue;
    if (performance.now() > deadline) throw 'too_large';
    const role = typeof roleOf === 'function' ? roleOf(element) : undefined;
    // It gives no role to an element with no box, though the tree may hold it.
    if (role === undefined && (typeof roleOf !== 'function' || isBoxlessButShown(element))) isAnyUnknown = true;
    else tree.roles.set(element, role === undefined ? '' : role || 'other');
    isFieldFound ||= FIELD_ROLES.includes(role ?? '');
  }
  tree.roles.set(get(document, 'documentElement'), 'document');
  if (isFieldFound) walkDocument(state);
  const isSilent = silenceTest(state);
  const safe = tree.witnesses.flatMap(({ element }, i) => (isSilent(element, tree.roles.get(element)) ? [i] : []));
  return { inventory: inventoryOf(state, found), found: found.map((ref) => foundAt(state, ref)), safe, again: isFirst && (isFieldFound || isAnyUnknown || safe.length < tree.witnesses.length) };
}

/**
 * Gives the role of an element that is no field. One call needs no cache.
 * @param {State} state
 * @param {number} ref
 * @param {RoleOf | Element} roleOf
 */
export function roleAt(state, ref, roleOf) {
  const [element] = elementsOf(state, ref);
  return (element && typeof roleOf === 'function' && roleOf(element)) || '';
}
