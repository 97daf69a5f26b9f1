// Reads a number as a page's language writes it. Values are kept as digits, since a
// long one would not survive as a float.

/**
 * @typedef {object} Amount
 * @property {string} size Its digits, with a point if it has a fraction, and no padding.
 * @property {boolean} negative
 * @property {boolean} plus It is written with a plus sign.
 * @property {boolean} padded It starts with a zero that adds nothing.
 * @property {string} unit A currency, a percent sign, a few letters, or nothing.
 */

const UNIT = String.raw`((?:\p{L}{0,3}\p{Sc}|[%‰]|\p{L}{1,3}\.?)?)`;
const AMOUNT = new RegExp(String.raw`^([+-]?) ?${UNIT} ?([+-]?)([.,]?\d(?:[\d.,' ]*\d)?[.,]?) ?${UNIT} ?(-?)$`, 'u');

/**
 * Gives every script's digits, signs and spaces their ASCII forms.
 * @param {string} text
 */
export function inASCII(text) {
  const valueOf = (/** @type {string} */ digit) => {
    // Each script's ten digits stand together, in order.
    let steps = 0;
    while (/\p{Nd}/u.test(String.fromCodePoint((digit.codePointAt(0) ?? 0) - steps - 1))) steps++;
    return String(steps % 10);
  };
  return text.replace(/[^\P{Nd}0-9]/gu, valueOf).replace(/[\u200e\u200f\u061c\u202a-\u202e\u2066-\u2069]/g, '').replace(/[\uff01-\uff5e]/g, (wide) => wide.normalize('NFKC'))
    .replace(/[\u2010-\u2015\u2212]/g, '-').replace(/[\u2018\u2019\u02bc]/g, "'").replace(/[\u201c-\u201e]/g, '"').replace(/\u2026/g, '...')
    .replace(/\u066b/g, '.').replace(/\u066c/g, "'").replace(/[^\S\n]/g, ' ');
}

/**
 * Splits digits at their decimal mark, if any other marks group them properly.
 * @param {string} body
 * @param {string} group The mark that the language puts between thousands.
 */
function partsOf(body, group) {
  const [, whole, mark, fraction] = /^(.*)([.,])(\d*)$/.exec(body) ?? ['', body, '', ''];
  // Only the language can say whether 1.500 is more than a thousand.
  const groups = mark && (whole.includes(mark) || (mark === group && fraction.length === 3 && /^[1-9]\d{0,2}$/.test(whole)));
  const [left, right] = groups ? [body, ''] : [whole, fraction];
  return /^(\d*|[1-9]\d{0,2}([.,' ])(\d{2,3}\2)*\d{3})$/.test(left) ? [left.replace(/\D/g, ''), right] : undefined;
}

/**
 * @param {string} text After inASCII.
 * @param {string | undefined} language Undefined for the value of a number input,
 *   whose point is always a decimal one.
 * @returns {Amount | undefined}
 */
export function amountOf(text, language) {
  const bracketed = /^\((.*)\)$/.exec(text.trim());
  const match = text.length < 100 && AMOUNT.exec(bracketed?.[1] ?? text.trim());
  if (!match) return undefined;
  const [, outer, before, inner, body, after, trailing] = match;
  const group = language && new Intl.NumberFormat(language, { numberingSystem: 'latn' }).formatToParts(1234567).find(({ type }) => type === 'group')?.value;
  const parts = partsOf(body, group || '');
  const signs = outer + inner + trailing + (bracketed ? '-' : '');
  if (!parts || signs.length > 1) return undefined;
  const size = `${parts[0].replace(/^0+/, '') || 0}.${parts[1]}`.replace(/\.?0*$/, '');
  return { size, negative: signs === '-', plus: signs === '+', padded: /^0\d/.test(parts[0]), unit: `${before} ${after}`.trim() };
}

/**
 * Whether a field may add a unit to a bare number without changing it.
 * @param {string} unit
 */
export function isAddedUnit(unit) {
  return /\p{Sc}$|^(%|kr\.?|zł|Kč|Ft|lei|Fr\.?|Rp|Rs\.?|R|円|元|원)$/u.test(unit) || Intl.supportedValuesOf('currency').includes(unit);
}
