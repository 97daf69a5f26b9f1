import tinymce from 'tinymce';
import 'tinymce/icons/default';
import 'tinymce/models/dom';
import 'tinymce/skins/content/default/content.js';
import 'tinymce/skins/ui/oxide/content.js';
import 'tinymce/skins/ui/oxide/skin.js';
import 'tinymce/themes/silver';
import { TEXT, add } from './lib/page.js';

export default async ({ host, locked, prefilled }) => {
  const [editor] = await tinymce.init({
    target: add('textarea', host, { id: 'source', value: prefilled ? `<p>${TEXT}</p>` : '' }),
    license_key: 'gpl',
    promotion: false,
    readonly: locked,
    skin_url: 'default',
    content_css: 'default',
  });
  // Its text format puts a varying number of line feeds between paragraphs, so read its HTML.
  // That pads an empty paragraph, and keeps runs of spaces, with no-break spaces.
  const paragraphs = () => new DOMParser().parseFromString(editor.getContent().replaceAll('<br>', '\n'), 'text/html').body.children;
  const text = ({ textContent }) => (textContent === '\u00a0' ? '' : textContent.replaceAll('\u00a0', ' '));
  return { selectors: ['.tox-tinymce', 'body#tinymce', '#source'], value: () => Array.from(paragraphs(), text).join('\n') };
};
