import { show } from './lib/monaco.js';

export default (page) => show(page, true);
