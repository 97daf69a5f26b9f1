import { EditorState } from '@codemirror/state';
import { EditorView, basicSetup } from 'codemirror';

export function show({ host, locked }, doc) {
  const view = new EditorView({ parent: host, doc, extensions: [basicSetup, EditorState.readOnly.of(locked)] });
  return { selectors: ['.cm-editor', '.cm-content'], value: () => view.state.doc.toString() };
}
