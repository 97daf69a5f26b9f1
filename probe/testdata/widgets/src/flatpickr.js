import flatpickr from 'flatpickr';
import 'flatpickr/dist/flatpickr.css';
import { add } from './lib/page.js';

export default ({ host, locked }) => {
  const picker = flatpickr(add('input', add('span', host, { className: 'field' }), { id: 'date' }), { allowInput: !locked });
  return { selectors: ['.field', '#date'], value: () => picker.selectedDates.map((date) => picker.formatDate(date, 'Y-m-d')).join() };
};
