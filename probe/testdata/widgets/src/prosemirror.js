import { baseKeymap } from 'prosemirror-commands';
import { keymap } from 'prosemirror-keymap';
import { schema } from 'prosemirror-schema-basic';
import { EditorState } from 'prosemirror-state';
import { EditorView } from 'prosemirror-view';
import 'prosemirror-view/style/prosemirror.css';
import { TEXT } from './lib/page.js';

export default ({ host, locked }) => {
  const doc = schema.node('doc', null, schema.node('paragraph', null, schema.text(TEXT)));
  const view = new EditorView(host, { editable: () => !locked, state: EditorState.create({ doc, plugins: [keymap(baseKeymap)] }) });
  return { selectors: ['#host', '.ProseMirror'], value: () => view.state.doc.textBetween(0, view.state.doc.content.size, '\n', '\n') };
};
