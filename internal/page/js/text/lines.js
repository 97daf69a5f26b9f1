// Reads an editor's text as lines, for read.js.

import { get, matches, rootOf, shadowOf } from '../dom.js';
import { FILLERS, isSensitive } from '../fields.js';

/** @typedef {import('./read.js').Reading} Reading */

/**
 * An editor that renders only the lines in view leaves an empty spacer, sized by
 * script, for the others.
 * @param {HTMLElement} element
 * @param {boolean} outermost
 */
function isGap(element, outermost) {
  const LINES = 100;
  const style = get(element, 'style');
  if (outermost) return parseFloat(style.paddingTop) > LINES;
  const sized = parseFloat(style.height) > LINES || parseFloat(style.width) > 10 * LINES;
  return (sized || matches(element, '.cm-gap')) && matches(element, 'div:empty,span:empty');
}

/**
 * Whether an element in an editor is decoration, such as a placeholder.
 * @param {Element} element
 * @param {CSSStyleDeclaration} style
 */
function isDecoration(element, style) {
  return matches(element, '[contenteditable=false]') && (style.pointerEvents === 'none' || matches(element, '[aria-hidden=true]'));
}

/**
 * The caret, as the editor's own tree sees it.
 * @param {Element} editor
 */
function caretOf(editor) {
  const root = rootOf(editor);
  /** @type {Selection | null} */
  const selection = Object.getPrototypeOf(root).getSelection.call(root);
  const same = selection?.anchorNode === selection?.focusNode && selection?.anchorOffset === selection?.focusOffset;
  return { node: same ? selection?.focusNode : null, offset: selection?.focusOffset ?? 0 };
}

/**
 * Reads an editor with one line for each paragraph. innerText will not do: it
 * puts two line breaks around a p, counts an empty one twice, and applies
 * text-transform.
 * @param {Element} editor
 * @returns {Reading}
 */
export function readEditor(editor) {
  const at = caretOf(editor);
  const reading = { text: '', caret: -1, partial: false, masked: false };
  // A line that has ended adds its break only once another line starts. That is
  // how a final br in a block makes no line of its own.
  let ended = false;
  let open = false;
  let space = false;
  const startLine = () => {
    if (ended) reading.text += '\n';
    ended = false;
    open = true;
  };
  const endLine = () => {
    ended ||= open;
    open = space = false;
  };
  const write = (/** @type {string} */ text) => {
    if (!text) return;
    startLine();
    reading.text += space ? ` ${text}` : text;
    space = false;
  };
  const breakLine = () => {
    startLine();
    endLine();
  };
  const markCaret = () => {
    reading.caret = reading.text.length + Number(ended);
  };
  const add = (/** @type {string} */ data, /** @type {string} */ collapse) => {
    const keepsBreaks = collapse !== 'collapse';
    const keepsSpaces = keepsBreaks && collapse !== 'preserve-breaks';
    // A filler keeps its line open, as a final br does.
    if (data !== '' && data.replace(FILLERS, '') === '' && ended) startLine();
    for (const [index, line] of data.replace(FILLERS, '').split(keepsBreaks ? '\n' : /(?!)/).entries()) {
      if (index > 0) breakLine();
      const collapsed = keepsSpaces ? line : line.replace(/[ \t\n\r\f]+/g, ' ');
      if (!keepsSpaces && collapsed.startsWith(' ')) space = open;
      write(keepsSpaces ? line : collapsed.replace(/^ | $/g, ''));
      if (!keepsSpaces && collapsed.endsWith(' ')) space = open;
    }
  };

  const visit = (/** @type {Element} */ element) => {
    const style = getComputedStyle(element);
    if (element !== editor && (style.display === 'none' || isDecoration(element, style))) return;
    reading.masked ||= isSensitive(element);
    reading.partial ||= element instanceof HTMLElement && isGap(element, element === editor);
    if (element instanceof HTMLBRElement) breakLine();
    if (matches(element, 'br,input,textarea,select')) return;
    const block = !/^(inline|contents|ruby)/.test(style.display);
    if (block) endLine();
    const slotted = element instanceof HTMLSlotElement ? element.assignedNodes() : [];
    const children = slotted.length > 0 ? slotted : [...get(shadowOf(element) ?? element, 'childNodes')];
    const collapse = style.whiteSpaceCollapse || 'collapse';
    for (const [index, child] of children.entries()) {
      if (at.node === element && at.offset === index) markCaret();
      if (child instanceof Element) visit(child);
      if (!(child instanceof Text)) continue;
      const cut = at.node === child ? at.offset : child.length;
      add(child.data.slice(0, cut), collapse);
      if (at.node === child) markCaret();
      add(child.data.slice(cut), collapse);
    }
    if (at.node === element && at.offset >= children.length) markCaret();
    if (block) endLine();
  };
  visit(editor);
  return reading;
}
