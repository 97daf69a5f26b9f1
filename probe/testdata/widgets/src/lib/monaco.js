import { editor } from 'monaco-editor/editor';
import 'monaco-editor/features/register.all';
import { LINES, add } from './page.js';

window.MonacoEnvironment = { getWorker: () => new Worker('dist/monaco-worker.js', { type: 'module' }) };

export function show({ host, locked, prefilled }, editContext) {
  const monaco = editor.create(add('div', host, { className: 'code' }), { editContext, readOnly: locked, value: prefilled ? LINES : '' });
  monaco.render(true);
  return { selectors: ['.monaco-editor', editContext ? '.native-edit-context' : 'textarea.inputarea'], value: () => monaco.getValue() };
}
