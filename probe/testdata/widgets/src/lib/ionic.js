import { initialize } from '@ionic/core/components';
import '@ionic/core/css/core.css';
import { TEXT, add } from './page.js';

export async function show({ host, locked }, tag, define) {
  initialize();
  define();
  const field = add(`ion-${tag}`, host, { label: TEXT, labelPlacement: 'floating', disabled: locked });
  await field.getInputElement(); // it has rendered
  return { selectors: [`ion-${tag}`, `${tag}.native-${tag}`], value: () => field.value };
}
