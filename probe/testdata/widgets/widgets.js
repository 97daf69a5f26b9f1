// Shows the widget named in the address's hash, as "name/state". The state is
// healthy, locked, or dialog for a healthy widget behind an open dialog.
import { EditorState as CodeState } from '@codemirror/state';
import { registerRichText } from '@lexical/rich-text';
import { Autocomplete, Dialog, DialogContent, TextField } from '@mui/material';
import '@shoelace-style/shoelace/dist/components/dialog/dialog.js';
import '@shoelace-style/shoelace/dist/components/input/input.js';
import '@shoelace-style/shoelace/dist/themes/light.css';
import { EditorView as CodeView, basicSetup } from 'codemirror';
import flatpickr from 'flatpickr';
import 'flatpickr/dist/flatpickr.css';
import { $createParagraphNode, $createTextNode, $getRoot, createEditor } from 'lexical';
import { baseKeymap } from 'prosemirror-commands';
import { keymap } from 'prosemirror-keymap';
import { schema } from 'prosemirror-schema-basic';
import { EditorState } from 'prosemirror-state';
import { EditorView } from 'prosemirror-view';
import 'prosemirror-view/style/prosemirror.css';
import Quill from 'quill';
import 'quill/dist/quill.snow.css';
import { createElement as h } from 'react';
import { flushSync } from 'react-dom';
import { createRoot } from 'react-dom/client';
import Select from 'react-select';

const TEXT = 'CANARY first.';
const [name, state] = location.hash.slice(1).split('/');
const locked = state === 'locked';
const add = (tag, parent = document.body) => parent.appendChild(document.createElement(tag));
const render = (element, into) => flushSync(() => createRoot(into).render(element));
const app = add('main');
const host = add('div', app);
const code = (doc) => new CodeView({ parent: host, doc, extensions: [basicSetup, CodeState.readOnly.of(locked)] });
const dialog = (field) => render(h(Dialog, { open: true, transitionDuration: 0 }, h(DialogContent, null, h(TextField, field))), add('div'));

const widgets = {
  quill: () => new Quill(host, { theme: 'snow', readOnly: locked, placeholder: TEXT }).setText(TEXT),
  prosemirror: () => {
    const doc = schema.node('doc', null, schema.node('paragraph', null, schema.text(TEXT)));
    return new EditorView(host, { editable: () => !locked, state: EditorState.create({ doc, plugins: [keymap(baseKeymap)] }) });
  },
  lexical: () => {
    // These are the attributes that Lexical's React ContentEditable sets.
    Object.assign(host, { id: 'lexical', contentEditable: !locked, role: 'textbox', ariaReadOnly: locked ? 'true' : null });
    const editor = createEditor({ editable: !locked });
    editor.setRootElement(host);
    registerRichText(editor);
    editor.update(() => $getRoot().append($createParagraphNode().append($createTextNode(TEXT))), { discrete: true });
  },
  codemirror: () => code(TEXT),
  'codemirror-long': () => code(`${TEXT}\n`.repeat(5000)),
  'mui-autocomplete': () => render(h(Autocomplete, { disabled: locked, options: [TEXT], renderInput: (props) => h(TextField, { ...props, label: TEXT }) }), host),
  'mui-dialog': () => dialog({ id: 'inner', label: TEXT, disabled: locked }),
  'react-select': () => render(h(Select, { inputId: 'select', isDisabled: locked, placeholder: TEXT, options: [{ label: TEXT }] }), host),
  shoelace: () => Object.assign(add('sl-input', host), { label: TEXT, disabled: locked }).updateComplete,
  flatpickr: () => flatpickr(Object.assign(add('input', host), { id: 'date' }), { allowInput: !locked }),
};

async function show() {
  await widgets[name]();
  if (state === 'dialog' && name === 'shoelace') await Object.assign(add('sl-dialog'), { open: true }).updateComplete;
  else if (state === 'dialog') dialog({ label: TEXT });
  await Promise.allSettled(document.getAnimations().filter((a) => a.effect.getTiming().iterations === 1).map((a) => a.finished));
  window.shown = true;
}
show();
