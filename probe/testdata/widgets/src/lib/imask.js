import IMask from 'imask';
import { TEXT, add } from './page.js';

export function show({ host, locked }, inputMode, options) {
  const label = add('label', host, { className: 'field', textContent: TEXT });
  const mask = IMask(add('input', label, { id: 'input', inputMode, readOnly: locked }), options);
  return { selectors: ['.field', '#input'], value: () => mask.unmaskedValue };
}
