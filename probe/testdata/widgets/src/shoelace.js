import '@shoelace-style/shoelace/dist/components/dialog/dialog.js';
import '@shoelace-style/shoelace/dist/components/input/input.js';
import '@shoelace-style/shoelace/dist/themes/light.css';
import { TEXT, add } from './lib/page.js';

export const openDialog = () => add('sl-dialog', document.body, { open: true }).updateComplete;

export default async ({ host, locked }) => {
  const field = add('sl-input', host, { label: TEXT, disabled: locked });
  await field.updateComplete;
  return { selectors: ['sl-input', 'input'], value: () => field.value };
};
