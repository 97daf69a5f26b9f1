import { defineCustomElement } from '@ionic/core/components/ion-input.js';
import { show } from './lib/ionic.js';

export default (page) => show(page, 'input', defineCustomElement);
