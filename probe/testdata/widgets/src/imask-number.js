import { show } from './lib/imask.js';

export default (page) => show(page, 'decimal', { mask: Number, scale: 2, radix: '.', thousandsSeparator: ',', mapToRadix: [], padFractionalZeros: true });
