import { show } from './lib/imask.js';

export default (page) => show(page, 'tel', { mask: '(000) 000-0000' });
