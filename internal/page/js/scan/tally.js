// Script's own answers to the searches that the browser counts.

import { get, queryAll } from '../dom.js';
import { walkDocument } from './walk.js';

/**
 * @typedef {import('../state.js').State} State
 * @typedef {{text: string, way: string}} Search See page.Search.
 */

/**
 * Counts what a search by the browser would find in the roots that script knows.
 * @param {(Document | ShadowRoot)[]} roots
 * @param {Search} search
 */
export function countIn(roots, { text, way }) {
  const shadows = roots.filter((root) => root !== document);
  if (way === 'children') return shadows.reduce((sum, root) => sum + root.childElementCount, 0);
  if (way === 'selector') return queryAll(shadows, text).length;
  let count = 0;
  for (const root of roots) {
    // Text matches in a tag, in an attribute's name or value, and in a text or comment.
    const has = (/** @type {string} */ part) => part.toLowerCase().includes(text);
    const walker = Document.prototype.createTreeWalker.call(document, root, NodeFilter.SHOW_ALL & ~NodeFilter.SHOW_PROCESSING_INSTRUCTION);
    for (let node; (node = walker.nextNode()); ) {
      if (node instanceof CharacterData) count += Number(has(node.data));
      else if (node instanceof Element) count += Number(has(`<${get(node, 'nodeName')}>`) || [...get(node, 'attributes')].some(({ name, value }) => has(name) || has(value)));
    }
  }
  return count;
}

/**
 * For each question, the sum of what its searches find in the roots that script
 * knows. The browser's own sums are higher if it has missed a closed root.
 * @param {State} state
 * @param {Search[][]} questions
 */
export function tally(state, questions) {
  const { roots } = state.walk.roots.every((root) => root === document || root.isConnected) ? state.walk : walkDocument(state);
  return questions.map((list) => list.reduce((sum, search) => sum + countIn(roots, search), 0));
}
