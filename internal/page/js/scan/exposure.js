// What the accessibility tree makes of a field: its role, and whether it is exposed.
// Markup settles that for most fields. For the rest the browser is asked, and its
// answers are kept in state.tree.

import { activeElement, attribute, chainOf, get, hasBox, isShown, matches, parentOf, related } from '../dom.js';
import { FIELD_ROLES, FORMAT_TYPES, isEditable, isTextControl, takesText, tokensOf } from '../fields.js';
import { hasInertAttribute, hasInertStyle, isAriaHidden, topModal } from '../states.js';

/**
 * @typedef {object} Tree What the browser has said.
 * @property {Text} primer A node with no text, whose look-up builds the cache.
 * @property {Map<Element, string>} roles It is '' for an element that the tree lacks.
 * @property {Set<Element>} hiders Elements that are aria-hidden, though no markup says so.
 * @property {Set<Element>} asked Custom elements that have had a witness.
 * @property {{element: Element, subject: Element}[]} witnesses The latest list.
 *
 * @typedef {object} Context What an element passes on to all that is in it.
 * @property {boolean} inert
 * @property {boolean} hidden By aria-hidden.
 * @property {boolean} unusual The tree may drop or change what is in it.
 * @property {Element | null} custom The innermost custom element.
 *
 * @typedef {object} Exposure
 * @property {boolean} exposed
 * @property {string} role It is 'none' unless the field is exposed.
 * @property {boolean} settled False if the role is a guess until the browser gives it.
 * @property {Element | null} custom A custom element that could hide it unseen.
 */

// The tree may give these no children, or only some.
const UNUSUAL = 'object,video,audio,progress,meter,select,math,[role]:is([role*=img i],[role*=image i],[role*=math i],[role*=slider i],[role*=progress i],[role*=meter i],[role*=scrollbar i],[role*=separator i])';

/** @param {Element} element */
export function isCustom(element) {
  return get(element, 'localName').includes('-') && matches(element, ':defined');
}

/**
 * The role of a field with no role attribute, or undefined if markup does not settle it.
 * @param {Element} field
 */
function nativeRole(field) {
  if (field instanceof HTMLSelectElement) return field.multiple || field.size > 1 ? 'listbox' : 'combobox';
  if (field instanceof HTMLTextAreaElement) return 'textbox';
  if (!(field instanceof HTMLInputElement)) return matches(field, 'div,span,body') && isEditable(field) ? 'generic' : undefined;
  if (!isTextControl(field)) return undefined;
  if (field.list) return FORMAT_TYPES.includes(field.type) ? undefined : 'combobox';
  return { search: 'searchbox', number: 'spinbutton' }[field.type] ?? (FORMAT_TYPES.includes(field.type) ? 'other' : 'textbox');
}

/**
 * The role that markup gives a field, or undefined if it does not settle it.
 * @param {Element} field
 */
function markupRole(field) {
  const role = attribute(field, 'role')?.trim().toLowerCase();
  if (!role) return nativeRole(field);
  return FIELD_ROLES.includes(role) && (matches(field, 'div,span,body') || isTextControl(field)) ? role : undefined;
}

/**
 * The likely role of a field whose role the browser has not given, or cannot.
 * @param {Element} field
 */
function likelyRole(field) {
  const tokens = tokensOf(field, 'role');
  // The browser drops a role that lacks its container, or would hide a control.
  const isDropped = tokens.every((token) => /^(option|listitem|treeitem)$/.test(token) || (/^(none|presentation)$/.test(token) && !matches(field, ':disabled')));
  return tokens.find((token) => FIELD_ROLES.includes(token)) ?? (isDropped ? nativeRole(field) : undefined) ?? 'other';
}

/**
 * Whether the tree holds an element that has no box of its own: one with
 * display:contents, or a canvas's content.
 * @param {Element} element
 */
export function isBoxlessButShown(element) {
  if (hasBox(element)) return false;
  const chain = chainOf(element);
  const boxed = chain.findIndex((above) => hasBox(above));
  if (boxed < 0 || getComputedStyle(element).visibility !== 'visible' || !hasBox(chain[boxed], { contentVisibilityAuto: true })) return false;
  const inCanvas = chain[boxed] instanceof HTMLCanvasElement;
  const passes = (/** @type {Element} */ above, /** @type {number} */ depth) => {
    const { display, contentVisibility } = getComputedStyle(above);
    if (depth > 0 && (contentVisibility === 'hidden' && display !== 'contents' || matches(above, 'details:not([open])') && !matches(chain[depth - 1], 'summary:first-of-type'))) return false;
    return depth === boxed || (inCanvas ? display !== 'none' && display !== '' && !(above instanceof HTMLObjectElement) : display === 'contents');
  };
  return chain.slice(0, boxed + 1).every(passes);
}

/**
 * Returns a function that gives a field's exposure. It remembers ancestors, so it
 * is good for one call only.
 * @param {import('../state.js').State} state
 * @returns {(field: Element) => Exposure}
 */
export function exposer({ walk, tree }) {
  const modal = topModal(walk);
  const active = activeElement();
  // The browser overrules aria-hidden around the focus.
  const focusChain = new Set(active ? chainOf(active) : []);
  const hides = (/** @type {Element} */ element) => (isAriaHidden(element) || tree.hiders.has(element)) && !focusChain.has(element);
  // aria-owns takes an element out of a hidden parent, if the owner is exposed and may have children.
  const mayAdopt = (/** @type {Element} */ owner) => isShown(owner) && !takesText(owner) && !matches(owner, 'input,img,[role~=textbox i],[role~=searchbox i],[role~=img i]') && !chainOf(owner).some(hides);
  const adopted = new Set(walk.adopters.filter(mayAdopt).flatMap((owner) => related(owner, 'aria-owns').filter((owned) => !chainOf(owner).includes(owned))));

  /** @type {Map<Element | null, Context>} */
  const contexts = new Map([[null, { inert: modal !== undefined, hidden: false, unusual: false, custom: null }]]);
  /** @returns {Context} */
  const contextOf = (/** @type {Element} */ element) => {
    const known = contexts.get(element);
    if (known) return known;
    const parent = parentOf(element);
    const outer = contexts.get(parent) ?? contextOf(/** @type {Element} */ (parent));
    const context = {
      inert: hasInertAttribute(element) || hasInertStyle(element) || (outer.inert && element !== modal),
      hidden: (outer.hidden && !adopted.has(element)) || hides(element),
      unusual: outer.unusual || (parent !== null && matches(parent, UNUSUAL)),
      custom: isCustom(element) ? element : outer.custom,
    };
    contexts.set(element, context);
    return context;
  };

  return (field) => {
    const { inert, hidden, unusual, custom } = contextOf(field);
    const told = tree.roles.get(field);
    // The tree takes no notice of inertness inside a canvas.
    const isIgnored = hidden || told === '' || (isShown(field) ? inert : !isBoxlessButShown(field) || (inert && !chainOf(field).slice(1).some((above) => matches(above, 'canvas'))));
    if (isIgnored) return { exposed: false, role: 'none', settled: true, custom: null };
    const role = told ?? markupRole(field);
    const settled = told !== undefined || (role !== undefined && !unusual);
    return { exposed: role !== 'none', role: role ?? likelyRole(field), settled, custom };
  };
}
