import { Bold, ClassicEditor, Essentials, Italic, Paragraph } from 'ckeditor5';
import 'ckeditor5/ckeditor5.css';
import { TEXT, add } from './lib/page.js';

export default async ({ host, locked, prefilled }) => {
  const editor = await ClassicEditor.create({
    attachTo: add('textarea', host, { id: 'source', value: prefilled ? `<p>${TEXT}</p>` : '' }),
    licenseKey: 'GPL',
    plugins: [Essentials, Paragraph, Bold, Italic],
    toolbar: ['undo', 'redo', 'bold', 'italic'],
  });
  if (locked) editor.enableReadOnlyMode('locked');
  // A paragraph holds text and soft breaks, which have no data.
  const text = (paragraph) => Array.from(paragraph.getChildren(), (node) => node.data ?? '\n').join('');
  return {
    selectors: ['.ck-editor', '.ck-editor__editable', '#source'],
    value: () => Array.from(editor.model.document.getRoot().getChildren(), text).join('\n'),
  };
};
