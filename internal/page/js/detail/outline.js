// Lists every control inside a scope, with the states that neither focus, scrolling,
// values nor sizes change.

import { chainOf, get, isRendered, matches, queryAll, related, shadowOf } from '../dom.js';
import { isEditable, isSensitive, isTextControl, tokensOf } from '../fields.js';
import { elementsOf, referTo } from '../state.js';
import { isTrue } from '../states.js';
import { fieldFindings, sharedFindings } from './findings.js';

/** @typedef {import('../state.js').State} State */

// Go reads this list as well, to count the controls that script cannot see.
export const CONTROL_ROLES = ['button', 'checkbox', 'radio', 'switch', 'slider', 'listbox', 'combobox'];

/**
 * @param {Element} element
 * @param {boolean} isField
 * @returns {string | undefined} A redact.ControlKind, if the element is a control.
 */
function kindOf(element, isField) {
  const role = CONTROL_ROLES.find((word) => word === tokensOf(element, 'role')[0]);
  if (element instanceof HTMLInputElement && element.type === 'hidden') return undefined;
  if (role) return role;
  if (element instanceof HTMLInputElement) return { range: 'slider', image: 'submit', password: 'sensitive' }[element.type] ?? element.type;
  if (element instanceof HTMLButtonElement) return element.type === 'submit' && !element.form ? 'button' : element.type;
  if (element instanceof HTMLSelectElement || element instanceof HTMLTextAreaElement) return element.localName;
  if (!isField) return undefined;
  return matches(element, '[role~=spinbutton i]') ? 'number' : 'editor';
}

/**
 * Returns a test for the pop-up of a combobox, which comes and goes with the focus.
 * @param {State} state
 * @returns {(element: Element) => boolean}
 */
function popupTest({ walk }) {
  const comboboxes = queryAll(walk.roots, '[role~=combobox i],[aria-autocomplete],[aria-haspopup=listbox i]');
  const named = new Set(comboboxes.flatMap((box) => [...related(box, 'aria-controls'), ...related(box, 'aria-owns')]));
  const TAB_STOP = '[tabindex]:not([tabindex="-1"])';
  return (element) => {
    if (element instanceof HTMLSelectElement) return false;
    const [role = ''] = tokensOf(element, 'role');
    if (named.has(element)) return ['listbox', 'tree', 'grid', 'menu', 'dialog'].includes(role);
    // Many widgets name their list only while it is open, or never. A list that is a
    // control of its own is shown, and it or one of its options takes the Tab key.
    return role === 'listbox' && !(isRendered(element) && matches(element, `${TAB_STOP},:has(${TAB_STOP})`));
  };
}

/**
 * Lists what is in an element's way, less what was looked for and not seen.
 * @param {State} state
 * @param {Element} element
 * @param {boolean} isControl
 */
function findingsOf(state, element, isControl) {
  const chain = chainOf(element);
  const depths = { ...(isControl ? fieldFindings(chain) : {}), ...sharedFindings(state, chain) };
  return Object.fromEntries(Object.entries(depths).filter(([, depth]) => depth >= 0));
}

/**
 * @param {State} state
 * @param {number} scope A reference, or 0 for the whole document.
 * @param {number} most The list ends one control past this many.
 * @returns {object[] | null} Controls and frames' elements in document order, or null if the scope has gone.
 */
export function outline(state, scope, most) {
  const [outer] = scope ? elementsOf(state, scope) : [get(document, 'documentElement')];
  if (!outer) return null;
  const [fields, owners] = [new Set(state.walk.fields), new Set(state.walk.owners)];
  const isPopup = popupTest(state);
  /** @type {object[]} */
  const items = [];
  let controls = 0;
  const visit = (/** @type {Element} */ element) => {
    if (controls > most || (element !== outer && isPopup(element))) return;
    const kind = kindOf(element, fields.has(element));
    if (owners.has(element)) {
      items.push({ frame: referTo(state, element), findings: findingsOf(state, element, false) });
    } else if (kind) {
      controls++;
      items.push({
        kind,
        findings: findingsOf(state, element, true),
        required: matches(element, ':required') || isTrue(element, 'aria-required'),
        sensitive: fields.has(element) && isSensitive(element),
        takesText: isTextControl(element) || kind === 'editor',
      });
      // What is inside an editor or a list, such as an item's checkbox, is its value.
      if (kind === 'listbox' || isEditable(element)) return;
    }
    for (const parent of [shadowOf(element), element]) {
      for (let child = parent && get(parent, 'firstElementChild'); child; child = get(child, 'nextElementSibling')) visit(child);
    }
  };
  visit(outer);
  return items;
}
