// Reads a date or a time as a page's language writes it.

/**
 * @typedef {object} Moment
 * @property {string} [year] As written: two digits or four.
 * @property {number} [month]
 * @property {number} [day]
 * @property {number} [seconds] Since midnight.
 */

const TIME = /(?:^|[ T,]+(?:at )?)(\d{1,2}):(\d\d)(?::(\d\d)(?:\.0+)?)? ?(?:([ap])\.? ?m\.?)?$/i;

/**
 * The month that a word names, in the language or in English, or 0.
 * @param {string} word
 * @param {string} language
 */
function monthOf(word, language) {
  const names = (/** @type {string} */ locale, /** @type {number} */ month) => ['long', 'short'].flatMap((width) => [undefined, 'numeric'].map((day) =>
    new Intl.DateTimeFormat(locale, /** @type {Intl.DateTimeFormatOptions} */ ({ month: width, day, calendar: 'gregory' }))
      .formatToParts(new Date(2000, month, 15)).find(({ type }) => type === 'month')?.value.toLowerCase().replace('.', '')));
  for (const locale of [language, 'en']) {
    for (let month = 0; month < 12; month++) if (names(locale, month).includes(word)) return month + 1;
  }
  return 0;
}

/**
 * @param {string} text
 * @param {string} language
 * @param {boolean} isExpected Whether bare digits are a date too.
 * @returns {Moment | undefined}
 */
function dateOf(text, language, isExpected) {
  const order = new Intl.DateTimeFormat(language).formatToParts(0).map(({ type }) => type[0]).filter((letter) => 'dmy'.includes(letter)).join('');
  const bare = isExpected && (order[0] === 'y' ? /^(\d{4})(\d\d)(\d\d)$/ : /^(\d\d)(\d\d)(\d{4})$/).exec(text);
  const cleaned = text.toLowerCase().replace(/(?<=\d)(st|nd|rd|th|er)\b|\b(de|of)\b|[年月日년월일]|г\.$/g, ' ');
  if (/[^\p{L}\p{M}\d ,./-]/u.test(cleaned) || cleaned.startsWith('-')) return undefined;
  const numbers = bare ? bare.slice(1) : [...(cleaned.match(/\d+/g) ?? [])];
  const words = cleaned.match(/[\p{L}\p{M}]+/gu) ?? [];
  if (words.length > 1 || numbers.length + words.length < 2 || numbers.length + words.length > 3) return undefined;
  const long = numbers.findIndex((number) => number.length === 4);
  // Two parts are a month and its year, unless they are a number such as 12.2031.
  if (numbers.length + words.length === 2 && (long < 0 || /[.,]/.test(cleaned))) return undefined;
  const [year] = numbers.splice(long >= 0 ? long : order[0] === 'y' ? 0 : -1, 1);
  if (numbers.some((number) => number.length > 2) || year.length % 2 === 1 || year.length > 4) return undefined;
  let [month, day] = words[0] ? [monthOf(words[0], language), ...numbers.map(Number)] : numbers.map(Number);
  const isDayFirst = !words[0] && day !== undefined && long !== 0 && (month > 12 || (day <= 12 && order.indexOf('d') < order.indexOf('m')));
  if (isDayFirst) [month, day] = [day, month];
  return month >= 1 && month <= 12 && !(day < 1 || day > 31) ? { year, month, day } : undefined;
}

/**
 * @param {string} text After inASCII.
 * @param {string} language
 * @param {boolean} isExpected Whether the field is a date input.
 * @returns {Moment | undefined}
 */
export function momentOf(text, language, isExpected) {
  if (text.length > 60 || !/\d/.test(text)) return undefined;
  const time = TIME.exec(text.trim());
  if (!time) return dateOf(text.trim(), language, isExpected);
  const [, hours, minutes, seconds = 0, half] = time;
  if (Number(hours) > (half ? 12 : 23) || Number(minutes) > 59) return undefined;
  const hour = half ? (Number(hours) % 12) + (half.toLowerCase() === 'p' ? 12 : 0) : Number(hours);
  const date = time.index === 0 ? {} : dateOf(text.trim().slice(0, time.index), language, isExpected);
  return date && { ...date, seconds: (hour * 60 + Number(minutes)) * 60 + Number(seconds) };
}

/**
 * @param {Moment} shown
 * @param {Moment} wanted
 */
export function isSameMoment(shown, wanted) {
  // A field may show a year short. It may not make up the century.
  const isSameYear = shown.year === wanted.year || (shown.year?.length === 2 && wanted.year?.slice(2) === shown.year);
  return isSameYear && shown.month === wanted.month && shown.day === wanted.day && shown.seconds === wanted.seconds;
}
