// Whether the button that sends a field is disabled for that field's sake.

import { attribute, chainOf, get, insideTest, isRendered, matches, query, queryAll, renderedIn } from '../dom.js';
import { editorOf, isThin } from '../detail/editor.js';
import { BUTTON, isTextControl, takesText } from '../fields.js';
import { isTrue } from '../states.js';
import { textsBeside } from './choice.js';
import { read } from './read.js';
import { validityOf } from './signs.js';

/** @typedef {import('../state.js').State} State */

/** @param {Element} button */
function isDisabled(button) {
  return matches(button, ':disabled') || isTrue(button, 'aria-disabled');
}

/**
 * The buttons that send a field, and a test of what else they send.
 * @param {State} state
 * @param {Element} field
 * @returns {{buttons: Element[], holds: (element: Element) => boolean} | undefined}
 */
function senderOf({ walk }, field) {
  const chain = chainOf(editorOf(field) ?? field);
  const form = (isTextControl(field) || field instanceof HTMLSelectElement ? field.form : null) ?? chain.find((above) => above instanceof HTMLFormElement);
  if (form) {
    const elements = [...get(form, 'elements')];
    const isInside = insideTest(form);
    const holds = (/** @type {Element} */ element) => isInside(element) || elements.includes(element);
    const submits = [...new Set([...elements, ...renderedIn(walk.roots, form, '[type=submit i]')])].filter((element) => isRendered(element) && Reflect.get(element, 'type') === 'submit' && !matches(element, '[formnovalidate]'));
    // A button that only lacks a type may be a toggle or a cancel.
    const declared = submits.filter((button) => matches(button, '[type=submit i]'));
    if (submits.length > 0) return { buttons: declared.length > 0 ? declared : submits.slice(-1), holds };
  }
  // With no form, as in a chat, it is the last of the few buttons that share a box with the field.
  const isOwn = insideTest(chain[0]);
  for (const box of chain.slice(1, 6)) {
    const buttons = renderedIn(walk.roots, box, BUTTON).filter((button) => !isOwn(button) && (Reflect.get(button, 'form') ?? form) === form && !matches(button, '[role~=toolbar i] *,nav *,[aria-pressed],[aria-haspopup],[tabindex="-1"]'));
    const last = buttons.at(-1);
    if (!last) continue;
    const follows = !(Node.prototype.compareDocumentPosition.call(field, last) & Node.DOCUMENT_POSITION_PRECEDING);
    const isStepper = matches(field, '[type=number i],[role~=spinbutton i]') && buttons.length > 1;
    return follows && !isStepper && buttons.length <= 4 && !matches(box, 'html') ? { buttons: [last], holds: insideTest(box) } : undefined;
  }
  return undefined;
}

/**
 * Whether a control could be what a disabled button is waiting for.
 * @param {State} state
 * @param {Element} control
 */
function isUnfinished(state, control) {
  if (matches(control, ':disabled')) return false;
  if (control instanceof HTMLInputElement && control.type === 'radio') {
    return ![...query(/** @type {Document} */ (control.getRootNode()), 'input[type=radio i]:checked')].some((other) => attribute(other, 'name') === control.name);
  }
  // A styled checkbox hides the real one. A frame may hold a card field or a captcha.
  if (matches(control, 'input[type=checkbox i],input[type=file i],[role~=checkbox i],[role~=switch i]')) {
    return control instanceof HTMLInputElement ? !control.checked && !control.files?.length : !isTrue(control, 'aria-checked');
  }
  if (!isRendered(control)) return false;
  if (matches(control, '[role~=radiogroup i]')) return !matches(control, ':has([aria-checked=true i],:checked)');
  if (state.walk.owners.includes(control) || validityOf(control).length > 0) return true;
  if (control instanceof HTMLSelectElement) return control.value === '';
  if (isThin(control) || (isTextControl(control) && control.readOnly && matches(control, '[aria-hidden=true i]'))) return false;
  const isBlank = !takesText(control) || read(control).text.trim() === '';
  return isBlank && textsBeside(state.walk, control).every(({ faint }) => faint);
}

/**
 * Whether the button that sends the field is disabled, though nothing else that it
 * sends is empty or invalid.
 * @param {State} state
 * @param {Element} field
 */
export function isSubmitDisabled(state, field) {
  const sender = senderOf(state, field);
  if (!sender?.buttons.every(isDisabled)) return false;
  const { controlRoots, fields, owners } = state.walk;
  const toggles = queryAll([...controlRoots], 'input:is([type=checkbox i],[type=radio i],[type=file i]),[role~=checkbox i],[role~=switch i],[role~=radiogroup i]');
  const own = new Set(chainOf(field));
  // A hidden file input is how a chat offers attachments.
  const counts = (/** @type {Element} */ control) => !own.has(control) && sender.holds(control) && !(matches(control, '[type=file i]') && !isRendered(control));
  return ![...fields, ...owners, ...toggles].some((control) => counts(control) && isUnfinished(state, control));
}
