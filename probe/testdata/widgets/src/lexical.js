import { registerRichText } from '@lexical/rich-text';
import { $createParagraphNode, $createTextNode, $getRoot, createEditor } from 'lexical';
import { TEXT, add } from './lib/page.js';

export default ({ host, locked }) => {
  const editor = createEditor({ editable: !locked });
  // These are the attributes that Lexical's React ContentEditable sets.
  editor.setRootElement(add('div', host, { id: 'lexical', contentEditable: !locked, role: 'textbox', ariaReadOnly: locked ? 'true' : null }));
  registerRichText(editor);
  editor.update(() => $getRoot().append($createParagraphNode().append($createTextNode(TEXT))), { discrete: true });
  return {
    selectors: ['#host', '#lexical'],
    value: () => editor.read(() => $getRoot().getChildren().map((paragraph) => paragraph.getTextContent()).join('\n')),
  };
};
