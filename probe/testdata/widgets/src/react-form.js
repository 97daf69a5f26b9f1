import { createElement as h } from 'react';
import { TEXT } from './lib/page.js';
import { controlled } from './lib/react.js';

// Only React's state knows what is valid: the input declares no constraint.
const valid = (email) => /^\S+@\S+\.\S+$/.test(email);

export default ({ host, locked }) => ({
  selectors: ['form', '#email'],
  value: controlled((value, set) => h('form', { onSubmit: (e) => e.preventDefault() },
    h('label', null, TEXT, h('input', { id: 'email', disabled: locked, value, onChange: (e) => set(e.target.value) })),
    h('button', { disabled: !valid(value) }, 'Send')), host),
});
