import Quill from 'quill';
import 'quill/dist/quill.snow.css';
import { TEXT } from './lib/page.js';

export default ({ host, locked }) => {
  const quill = new Quill(host, { theme: 'snow', readOnly: locked, placeholder: TEXT });
  quill.setText(TEXT);
  // Quill ends every document with a line feed.
  return { selectors: ['.ql-container', '.ql-editor'], value: () => quill.getText().slice(0, -1) };
};
