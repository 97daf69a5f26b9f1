import { Input } from 'antd';
import { createElement as h } from 'react';
import { TEXT } from './lib/page.js';
import { controlled } from './lib/react.js';

export default ({ host, locked }) => ({
  selectors: ['.ant-input-affix-wrapper', '#input'],
  value: controlled((value, set) => h(Input, { id: 'input', allowClear: true, disabled: locked, placeholder: TEXT, value, onChange: (e) => set(e.target.value) }), host),
});
