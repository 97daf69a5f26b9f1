import { show } from './lib/codemirror.js';
import { TEXT } from './lib/page.js';

export default (page) => show(page, TEXT);
