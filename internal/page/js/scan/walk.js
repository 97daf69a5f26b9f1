// One walk over a document, which finds its fields, its frames and the target.

import { activeElement, attribute, closedRoots, closedSlots, get, hasMatch, insideTest, isInDocument, query, queryAll } from '../dom.js';
import { FIELD_ROLES, isField, tokensOf } from '../fields.js';

/**
 * @typedef {import('../state.js').State} State
 *
 * @typedef {object} Walk What the walk found, in tree order.
 * @property {(Document | ShadowRoot)[]} roots
 * @property {Element[]} fields
 * @property {(outer: Element) => Element[]} fieldsIn Those in or at an element.
 * @property {Element[]} unsure Elements that only the browser can call fields.
 * @property {Element[]} owners Elements that can hold a frame.
 * @property {Element[]} adopters Elements with aria-owns.
 * @property {Element[]} dialogs
 * @property {Set<Document | ShadowRoot>} controlRoots A search for controls can leave out the other roots.
 * @property {Element[][]} matches For each finder.
 * @property {number} elements
 * @property {Element[]} [fullscreen] Set by topModal.
 */

// docs/limits.md states these.
const MAX_ELEMENTS = 300000;
const MAX_FIELDS = 20000;

// Go reads this list as well, to count the frames that script cannot see.
export const OWNER_TAGS = ['iframe', 'frame', 'object', 'embed'];

const [PLAIN, HOST, CUSTOM, CONTROL, OWNER, DIALOG, BUTTON] = [0, 1, 2, 3, 4, 5, 6];

/** @type {Map<unknown, number>} */
const KINDS = new Map();
// Besides custom elements, only the hosts can have a shadow root or an EditContext.
for (const name of 'article aside blockquote body div footer h1 h2 h3 h4 h5 h6 header main nav p section span'.split(' ')) KINDS.set(name, HOST);
for (const name of ['input', 'textarea', 'select', 'canvas']) KINDS.set(name, CONTROL);
for (const name of OWNER_TAGS) KINDS.set(name, OWNER);
KINDS.set('dialog', DIALOG).set('button', BUTTON);

/** @param {Element} element */
function kindOf(element) {
  // On a form this may be a control, which is no string and has no kind.
  const name = element.localName;
  return KINDS.get(name) ?? (typeof name === 'string' && name.includes('-') ? CUSTOM : PLAIN);
}

/** @param {Element} element */
export function mayHost(element) {
  const kind = kindOf(element);
  return (kind === HOST || kind === CUSTOM) && element instanceof HTMLElement;
}

/** @param {ShadowRoot} root */
function noteSlots(root) {
  const slots = new WeakMap();
  for (const slot of query(root, 'slot')) {
    if (slot instanceof HTMLSlotElement) for (const child of slot.assignedElements()) slots.set(child, slot);
  }
  closedSlots.set(root, slots);
}

/**
 * The element that a node stands for.
 * @param {Node | null} node
 */
function elementOf(node) {
  if (node instanceof Attr) return node.ownerElement;
  if (node instanceof ShadowRoot) return node.host;
  if (node instanceof Document) return get(node, 'body');
  return node instanceof Element ? node : node?.parentElement;
}

/**
 * Whether the browser has said that an element has a field's role.
 * @param {State} state
 * @param {Element} element
 */
function hasToldRole({ tree }, element) {
  return FIELD_ROLES.includes(tree.roles.get(element) ?? '');
}

/**
 * Whether a walk counts an element as a field.
 * @param {State} state
 * @param {Element} element
 */
export function isKnownField(state, element) {
  return isField(element) || hasToldRole(state, element);
}

/**
 * The focused element, unless the focus is nowhere or inside a frame.
 * @param {Walk} walk
 */
export function focusedIn(walk) {
  const active = activeElement();
  if (!active || walk.owners.includes(active)) return null;
  return active === get(document, 'body') && !isField(active) ? null : active;
}

/**
 * It throws if the expression is not XPath, or gives no nodes.
 * @param {string} expression
 */
export function nodesAt(expression) {
  const found = new XPathEvaluator().evaluate(expression, document, null, XPathResult.ORDERED_NODE_SNAPSHOT_TYPE);
  return Array.from({ length: found.snapshotLength }, (_, i) => found.snapshotItem(i));
}

/**
 * Visits every element, and enters each shadow root.
 * @param {State} state
 * @returns {Walk}
 */
function traverse(state) {
  const { finders } = state.query;
  /** @type {Walk} */
  const walk = { roots: [], fields: [], fieldsIn: (outer) => walk.fields.filter(insideTest(outer)), unsure: [], owners: [], adopters: [], dialogs: [], controlRoots: new Set(), matches: finders.map(() => []), elements: 0 };
  const body = get(document, 'body');
  const walker = Document.prototype.createTreeWalker.call(document, document, NodeFilter.SHOW_ELEMENT);
  const searches = finders.flatMap(({ css }, i) => (css ? [{ css, into: walk.matches[i] }] : []));

  const enter = (/** @type {Document | ShadowRoot} */ root) => {
    walk.roots.push(root);
    // These lists are in the walker's order, so a cursor replaces a test on each element.
    const marked = queryAll([root], '[contenteditable],[role],[aria-owns]');
    const cursors = [];
    for (const { css, into } of searches) {
      const list = queryAll([root], css);
      if (list.length > 0) cursors.push({ list, at: 0, into });
    }
    walker.currentNode = root;
    for (let element, m = 0; (element = /** @type {HTMLElement | null} */ (walker.nextNode())); ) {
      if (++walk.elements > MAX_ELEMENTS) throw 'too_large';
      for (const cursor of cursors) if (element === cursor.list[cursor.at]) cursor.into.push(cursor.list[cursor.at++]);
      const isMarked = m < marked.length && element === marked[m];
      const kind = kindOf(element);
      if (isMarked) m++;
      else if (kind === PLAIN) continue;

      if (kind === OWNER) walk.owners.push(element);
      if (kind === DIALOG) walk.dialogs.push(element);
      if (isMarked || kind === CONTROL || kind === BUTTON) walk.controlRoots.add(root);
      if (isMarked && attribute(element, 'aria-owns')) walk.adopters.push(element);
      if ((isMarked || kind === CONTROL || element === body || element.editContext) && isField(element)) {
        walk.fields.push(element);
      } else if (kind === CUSTOM || (isMarked && tokensOf(element, 'role').some((role) => FIELD_ROLES.includes(role)))) {
        (hasToldRole(state, element) ? walk.fields : walk.unsure).push(element);
      }

      const shadow = (kind === HOST || kind === CUSTOM) && (element.shadowRoot ?? closedRoots.get(element));
      if (!shadow) continue;
      if (shadow.mode === 'closed') noteSlots(shadow);
      enter(shadow);
      walker.currentNode = element;
    }
  };
  enter(document);
  if (walk.fields.length > MAX_FIELDS) throw 'too_large';
  return walk;
}

/**
 * Searches a document that has no shadow root. Script pays for each element that it
 * touches, so the fields are listed only if they are asked for.
 * @param {State} state
 * @returns {Walk} It is not enough for a count.
 */
function skim(state) {
  /** @type {Element[] | undefined} */
  let fields;
  const elements = query(document, '*').length;
  if (elements > MAX_ELEMENTS) throw 'too_large';
  // A search for one tag is many times quicker than one for a list.
  const tags = OWNER_TAGS.filter((tag) => hasMatch(document, tag));
  return {
    roots: [document],
    owners: tags.length > 0 ? [...query(document, tags.join())] : [],
    matches: state.query.finders.map(({ css }) => (css ? [...query(document, css)] : [])),
    get fields() {
      return (fields ??= traverse(state).fields);
    },
    fieldsIn(outer) {
      const FEW = 1000;
      const inside = query(outer, '*');
      return inside.length < FEW ? [outer, ...inside].filter(isField) : this.fields.filter(insideTest(outer));
    },
    unsure: [],
    adopters: [],
    dialogs: [...query(document, 'dialog')],
    controlRoots: new Set([document]),
    elements,
  };
}

/**
 * Walks the document, and keeps the result in state.walk.
 * @param {State} state
 */
export function walkDocument(state) {
  const walk = (state.walk = state.query.skim ? skim(state) : traverse(state));
  for (const [i, { css, xpath, focus }] of state.query.finders.entries()) {
    if (css) continue;
    const nodes = xpath ? nodesAt(xpath) : [focus ? focusedIn(walk) : state.nodes[i]];
    walk.matches[i] = [...new Set(nodes.flatMap((node) => elementOf(node) ?? []))].filter(isInDocument);
  }
  return walk;
}
