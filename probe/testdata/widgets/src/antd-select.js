import { Select } from 'antd';
import { createElement as h } from 'react';
import { CITIES, TEXT } from './lib/page.js';
import { controlled } from './lib/react.js';

export default ({ host, locked }) => ({
  selectors: ['.ant-select', '#select'],
  value: controlled((chosen, choose) => h(Select, {
    id: 'select',
    showSearch: true,
    disabled: locked,
    placeholder: TEXT,
    style: { width: 300 },
    options: CITIES.map((city) => ({ label: city, value: city })),
    value: chosen || undefined,
    onChange: choose,
  }), host),
});
