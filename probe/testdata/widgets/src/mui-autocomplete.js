import { Autocomplete, TextField } from '@mui/material';
import { createElement as h } from 'react';
import { CITIES, TEXT } from './lib/page.js';
import { controlled } from './lib/react.js';

export default ({ host, locked }) => ({
  selectors: ['.MuiAutocomplete-root', '[role=combobox]'],
  value: controlled((chosen, choose) => h(Autocomplete, {
    disabled: locked,
    options: [TEXT, ...CITIES],
    value: chosen || null,
    onChange: (_, option) => choose(option ?? ''),
    renderInput: (props) => h(TextField, { ...props, label: TEXT }),
  }), host),
});
