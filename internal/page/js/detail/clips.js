// What cuts an element off, and how far a person can scroll it. The browser has
// no call for this short of scrolling, so it is read from computed styles.

import { get } from '../dom.js';
import { boundsOf, intersect, isEmpty, isInTopLayer, layoutSize, viewportBox } from './boxes.js';

/**
 * @typedef {import('./boxes.js').Box} Box
 *
 * @typedef {object} Clip One edge that content cannot be seen beyond.
 * @property {Node} node The element that clips, or the document for the viewport.
 * @property {number} depth The element's place in the chain, or 0 for the viewport.
 * @property {Box} box
 * @property {Box} [range] How far scrolling can shift the content towards each side.
 * @property {Element} [sticky] What holds the content still while this scrolls.
 */

const OPEN = [-Infinity, -Infinity, Infinity, Infinity];

/**
 * Whether an element is the containing block of fixed descendants.
 * @param {CSSStyleDeclaration} style
 */
function holdsFixed(style) {
  const filtered = style.filter !== 'none' || style.backdropFilter !== 'none' || /filter/.test(style.willChange);
  if (filtered || style.display === 'inline') return filtered;
  return [style.transform, style.translate, style.rotate, style.scale, style.perspective].some((value) => value !== 'none') ||
    style.transformStyle === 'preserve-3d' || style.contentVisibility !== 'visible' ||
    /transform|translate|rotate|scale|perspective/.test(style.willChange) || /paint|layout|strict|content/.test(style.contain);
}

/**
 * Whether scroll offsets count down from zero, on each axis.
 * @param {CSSStyleDeclaration} style
 * @param {boolean} flexible Whether flex-direction applies to the scroller.
 */
function reversedAxes(style, flexible) {
  const flex = flexible && style.display.includes('flex') ? style.flexDirection : '';
  const wrapsBack = flex !== '' && style.flexWrap === 'wrap-reverse';
  const inline = (style.direction === 'rtl') !== (flex === 'row-reverse' || (flex.startsWith('column') && wrapsBack));
  const block = style.writingMode.endsWith('-rl') !== (flex === 'column-reverse' || (flex.startsWith('row') && wrapsBack));
  return style.writingMode === 'horizontal-tb' ? [inline, block] : [block, inline];
}

/**
 * @param {Element} scroller
 * @param {boolean[]} allowed Whether a person can scroll each axis.
 * @param {() => boolean[]} reversed
 * @param {number[]} scale
 * @returns {Box | undefined}
 */
function rangeOf(scroller, allowed, reversed, scale) {
  const slack = [get(scroller, 'scrollWidth') - get(scroller, 'clientWidth'), get(scroller, 'scrollHeight') - get(scroller, 'clientHeight')];
  const offsets = [get(scroller, 'scrollLeft'), get(scroller, 'scrollTop')];
  const range = [0, 0, 0, 0];
  for (const axis of [0, 1]) {
    if (!allowed[axis] || slack[axis] <= 0) continue;
    const offset = offsets[axis];
    const least = offset < 0 || (offset === 0 && reversed()[axis]) ? -slack[axis] : 0;
    range[axis] = (offset - least - slack[axis]) * scale[axis];
    range[axis + 2] = (offset - least) * scale[axis];
  }
  return range.some(Boolean) ? range : undefined;
}

/**
 * The clip of overflow and paint containment, if the element has one.
 * @param {Element} element
 * @param {CSSStyleDeclaration} style
 * @returns {{box: Box, range?: Box} | undefined}
 */
function overflowClip(element, style) {
  const overflow = [style.overflowX, style.overflowY];
  const contained = /paint|strict|content/.test(style.contain) || style.contentVisibility === 'auto';
  if (!contained && overflow.every((value) => value === 'visible')) return undefined;
  if (element instanceof HTMLElement && /^(inline$|table-(row|header|footer|column))/.test(style.display)) return undefined;

  const bounds = boundsOf(element);
  const scale = layoutSize(element).map((size, axis) => (size ? (bounds[axis + 2] - bounds[axis]) / size : 1));
  const start = [get(element, 'clientLeft'), get(element, 'clientTop')];
  const size = [get(element, 'clientWidth'), get(element, 'clientHeight')];
  const margin = overflow.every((value) => value === 'clip') ? Number(/([\d.]+)px/.exec(style.overflowClipMargin)?.[1] ?? 0) : 0;
  const box = [...OPEN];
  for (const axis of [0, 1]) {
    if (overflow[axis] === 'visible' && !contained) continue;
    box[axis] = bounds[axis] + (start[axis] - margin) * scale[axis];
    box[axis + 2] = box[axis] + (size[axis] + 2 * margin) * scale[axis];
  }
  const allowed = overflow.map((value) => value === 'auto' || value === 'scroll');
  return { box, range: rangeOf(element, allowed, () => reversedAxes(style, true), scale) };
}

/**
 * The bounds of clip and clip-path, for the shapes that pages hide things with.
 * @param {Element} element
 * @param {CSSStyleDeclaration} style
 * @returns {Box | undefined}
 */
function shapeClip(element, style) {
  const rect = /absolute|fixed/.test(style.position) && /^rect\((.*)\)$/.exec(style.getPropertyValue('clip'));
  if (!rect && (style.clipPath === 'none' || style.clipPath.includes('calc'))) return undefined;
  const bounds = boundsOf(element);
  const size = [bounds[2] - bounds[0], bounds[3] - bounds[1]];
  const layout = layoutSize(element);
  const length = (/** @type {string} */ value, /** @type {number} */ axis) =>
    (parseFloat(value) * size[axis]) / (value.endsWith('%') ? 100 : layout[axis] || 1);
  if (rect) {
    const [top, right, bottom, left] = rect[1].split(', ');
    return [left, top, right, bottom].map((value, i) => (value === 'auto' ? bounds[i] : bounds[i % 2] + length(value, i % 2)));
  }
  const [, shape, args = ''] = /^(\w+)\((.*?)(?: round .*| at .*)?\)/.exec(style.clipPath) ?? [];
  const values = args.match(/-?[\d.]+(px|%)/g) ?? [];
  if (shape === 'inset') {
    const [top = '0', right = top, bottom = top, left = right] = values;
    return [left, top, right, bottom].map((value, i) => bounds[i] + (i < 2 ? 1 : -1) * length(value, i % 2));
  }
  if (shape === 'polygon') {
    const along = (/** @type {number} */ axis) => values.filter((_, i) => i % 2 === axis).map((value) => bounds[axis] + length(value, axis));
    return [Math.min(...along(0)), Math.min(...along(1)), Math.max(...along(0)), Math.max(...along(1))];
  }
  return /^(circle|ellipse)$/.test(shape) && values.some((value) => parseFloat(value) === 0) ? [0, 0, 0, 0] : undefined;
}

/** The element whose overflow is the viewport's. */
function viewportSource() {
  const root = get(document, 'documentElement');
  const body = get(document, 'body');
  const { overflowX, overflowY, contain } = getComputedStyle(root);
  const passes = body && overflowX === 'visible' && overflowY === 'visible' && contain === 'none' && getComputedStyle(body).contain === 'none';
  return passes ? body : root;
}

/**
 * Lists the clips around an element, innermost first and the viewport last. An
 * ancestor clips only what it is a containing block for.
 * @param {Element[]} chain
 * @param {boolean} scrolls False if the frame's element forbids scrolling.
 * @returns {Clip[]}
 */
export function clipsOf(chain, scrolls) {
  const root = get(document, 'documentElement');
  const source = viewportSource();
  /** @type {Clip[]} */
  const clips = [];
  let position = 'static';
  /** @type {Element | undefined} */
  let sticky;
  for (const [depth, node] of chain.entries()) {
    const style = getComputedStyle(node);
    if (style.display === 'contents') continue;
    const escapes = position === 'fixed' || (position === 'absolute' && style.position === 'static');
    const holds = !escapes || holdsFixed(style);
    const overflow = holds && depth > 0 && node !== root && node !== source && overflowClip(node, style);
    if (overflow) {
      clips.push({ node, depth, sticky, ...overflow });
      if (/auto|scroll|hidden/.test(style.overflowX)) sticky = undefined;
    }
    // A shape clips every descendant, but slides past a fixed one as the page scrolls.
    const shape = shapeClip(node, style);
    if (shape && (holds || isEmpty(shape))) clips.push({ node, depth, box: shape });
    if (holds) position = style.position;
    if (holds && position === 'sticky' && [style.top, style.bottom, style.left, style.right].some((inset) => inset !== 'auto')) sticky = node;
    if (isInTopLayer(node)) break;
  }
  const { overflowX, overflowY } = getComputedStyle(source);
  const allowed = [overflowX, overflowY].map((value) => scrolls && position !== 'fixed' && value !== 'hidden' && value !== 'clip');
  const reversed = () => reversedAxes(getComputedStyle(get(document, 'body') ?? root), false);
  const range = rangeOf(get(document, 'scrollingElement') ?? root, allowed, reversed, [1, 1]);
  return [...clips, { node: document, depth: 0, box: viewportBox(), range, sticky }];
}

/**
 * Passes a box out through clips, letting some of them scroll.
 * @param {Box} box
 * @param {Clip[]} clips
 * @param {(clip: Clip) => boolean} mayScroll
 * @returns {{box: Box | null, lostAt: number}} Everywhere that part of the box can
 *   appear; or null, and the depth of the clip that hides it.
 */
export function through(box, clips, mayScroll) {
  for (const clip of clips) {
    const { range } = clip;
    box = intersect(range && mayScroll(clip) ? box.map((side, i) => side + range[i]) : box, clip.box);
    if (isEmpty(box)) return { box: null, lostAt: clip.depth };
  }
  return { box, lostAt: -1 };
}

/**
 * Whether scrolling a clip moves the subject and another element apart.
 * @param {Clip} clip
 * @param {Clip[]} others The other element's clips.
 */
export function separates(clip, others) {
  const same = others.find((other) => other.node === clip.node && other.range);
  return Boolean(clip.range) && (!same || same.sticky !== clip.sticky);
}
