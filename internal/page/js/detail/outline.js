// Lists every control inside a scope, with the states that neither focus, scrolling,
// values nor sizes change.

import { chainOf, get, matches, shadowOf } from '../dom.js';
import { isSensitive, isTextControl, tokensOf } from '../fields.js';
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
  // A list that a combobox opens comes and goes with the focus.
  if (role) return role === 'listbox' && !matches(element, '[tabindex]:not([tabindex="-1"]),select') ? undefined : role;
  if (element instanceof HTMLInputElement) return { range: 'slider', image: 'submit' }[element.type] ?? element.type;
  if (element instanceof HTMLButtonElement) return element.type === 'submit' && !element.form ? 'button' : element.type;
  if (element instanceof HTMLSelectElement || element instanceof HTMLTextAreaElement) return element.localName;
  if (!isField) return undefined;
  return matches(element, '[role~=spinbutton i]') ? 'number' : 'editor';
}

/**
 * @param {State} state
 * @param {number} scope A reference, or 0 for the whole document.
 * @param {number} most The list ends one past this.
 * @returns {object[] | null} Controls and frames' elements in document order, or null if the scope has gone.
 */
export function outline(state, scope, most) {
  const [outer] = scope ? elementsOf(state, scope) : [get(document, 'documentElement')];
  if (!outer) return null;
  const [fields, owners] = [new Set(state.walk.fields), new Set(state.walk.owners)];
  /** @type {object[]} */
  const items = [];
  const visit = (/** @type {Element} */ element) => {
    const kind = kindOf(element, fields.has(element));
    if (items.length > most) return;
    if (kind || owners.has(element)) {
      const chain = chainOf(element);
      const own = kind ? fieldFindings(chain) : {};
      const findings = Object.fromEntries(Object.entries({ ...own, ...sharedFindings(state, chain) }).filter(([, depth]) => depth >= 0));
      const required = matches(element, ':required') || isTrue(element, 'aria-required');
      const sensitive = fields.has(element) && isSensitive(element);
      items.push(kind ? { kind, findings, required, sensitive, takesText: isTextControl(element) || kind === 'editor' } : { frame: referTo(state, element), findings });
    }
    for (const parent of [shadowOf(element), element]) {
      for (let child = parent && get(parent, 'firstElementChild'); child; child = get(child, 'nextElementSibling')) visit(child);
    }
  };
  visit(outer);
  return items;
}
