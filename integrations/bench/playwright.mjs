// The peer: Playwright in a browser of its own, timed from inside Node. Each line of
// input is a request, and each line of output the time that it took and its answer.
import { createRequire } from 'node:module';
import { createInterface } from 'node:readline';

const { chromium } = createRequire(new URL('../testdata/', import.meta.url))('playwright-core');
const browser = await chromium.launch({ executablePath: process.argv[2], args: ['--site-per-process', '--disable-gpu'] });
const page = await browser.newPage();
let field;

const usableValue = ([value, isVisible, isEditable]) => (isVisible && isEditable ? value : '');
const actions = {
  async open(url, selector, text) {
    await page.goto(url);
    field = page.locator(selector);
    await field.fill(text);
    await field.blur();
  },
  // Only the AI mode enters frames.
  snapshot: () => page.ariaSnapshot({ mode: page.frames().length > 1 ? 'ai' : 'default', timeout: 0 }),
  trialClick: () => field.click({ trial: true }),
  readInTurn: async () => usableValue([await field.inputValue(), await field.isVisible(), await field.isEditable()]),
  readAtOnce: async () => usableValue(await Promise.all([field.inputValue(), field.isVisible(), field.isEditable()])),
};

try {
  for await (const line of createInterface({ input: process.stdin })) {
    const [action, ...args] = JSON.parse(line);
    const start = performance.now();
    const answer = await actions[action](...args);
    console.log(JSON.stringify({ ms: performance.now() - start, answer }));
  }
} finally {
  process.stdin.destroy();
  await browser.close();
}
