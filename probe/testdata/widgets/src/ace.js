import ace from 'ace-builds';
import { LINES, add } from './lib/page.js';

export default ({ host, locked, prefilled }) => {
  const editor = ace.edit(add('div', host, { className: 'code' }), { readOnly: locked, value: prefilled ? LINES : '' });
  editor.renderer.updateFull(true);
  return { selectors: ['.ace_editor', '.ace_text-input'], value: () => editor.getValue() };
};
