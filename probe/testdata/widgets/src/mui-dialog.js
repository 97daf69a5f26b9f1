import { Dialog, DialogContent, TextField } from '@mui/material';
import { createElement as h } from 'react';
import { TEXT, add } from './lib/page.js';
import { controlled, render } from './lib/react.js';

const dialog = (field) => h(Dialog, { open: true, transitionDuration: 0 }, h(DialogContent, null, h(TextField, { label: TEXT, ...field })));

// The dialog for every widget that exports none of its own.
export const openDialog = () => render(dialog(), add('div', document.body));

export default ({ locked }) => ({
  selectors: ['.field', '#inner'],
  value: controlled((value, set) => dialog({ id: 'inner', className: 'field', disabled: locked, value, onChange: (e) => set(e.target.value) }), add('div', document.body)),
});
