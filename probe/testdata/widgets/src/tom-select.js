import TomSelect from 'tom-select';
import 'tom-select/dist/css/tom-select.default.css';
import { CITIES, TEXT, add } from './lib/page.js';

export default ({ host, locked }) => {
  const source = add('select', host, { id: 'source', disabled: locked });
  source.append(new Option(TEXT, ''), ...CITIES.map((city, i) => new Option(city, i + 1)));
  const select = new TomSelect(source);
  return { selectors: ['.ts-wrapper', '#source-ts-control', '#source'], value: () => select.options[select.getValue()]?.text ?? '' };
};
