import { createElement as h, createRef } from 'react';
import Select from 'react-select';
import { CITIES, TEXT } from './lib/page.js';
import { render } from './lib/react.js';

export default ({ host, locked }) => {
  const ref = createRef();
  const options = [TEXT, ...CITIES].map((label, value) => ({ label, value }));
  render(h(Select, { ref, className: 'field', inputId: 'select', isDisabled: locked, placeholder: TEXT, options }), host);
  return { selectors: ['.field', '#select'], value: () => ref.current.getValue()[0]?.label ?? '' };
};
