// The peer: Playwright in a browser of its own, timed from inside Node. Each line
// of input is a command, and each line of output its result.
import { createRequire } from 'node:module';
import { createInterface } from 'node:readline';

const { chromium } = createRequire(new URL('../testdata/', import.meta.url))('playwright-core');
const browser = await chromium.launch({ executablePath: process.argv[2], args: ['--site-per-process', '--disable-gpu'] });
const page = await browser.newPage();
for await (const line of createInterface({ input: process.stdin })) {
  const [command, argument] = line.split(' ');
  if (command === 'open') await page.goto(argument);
  const start = performance.now();
  const snapshot = await page.ariaSnapshot({ mode: command === 'snapshot' ? argument : 'default', timeout: 0 });
  console.log(performance.now() - start, Buffer.byteLength(snapshot));
}
await browser.close();
