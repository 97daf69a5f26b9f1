import { defineCustomElement } from '@ionic/core/components/ion-textarea.js';
import { show } from './lib/ionic.js';

export default (page) => show(page, 'textarea', defineCustomElement);
