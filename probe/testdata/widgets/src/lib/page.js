import './page.css';

// No report may repeat this word.
export const TEXT = 'CANARY first.';
// More than a code editor draws at once.
export const LINES = Array.from({ length: 200 }, (_, i) => `CANARY line ${i + 1}`).join('\n');
export const CITIES = ['Amsterdam', 'Berlin', 'Bern', 'Paris'];

export const add = (tag, parent, properties) => parent.appendChild(Object.assign(document.createElement(tag), properties));
