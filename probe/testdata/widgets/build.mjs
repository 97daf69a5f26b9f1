// Builds each module in src into dist, with a style sheet of its own and shared code in chunks.
import { readdirSync, rmSync } from 'node:fs';
import { build } from 'esbuild';

rmSync('dist', { recursive: true, force: true });
await build({
  entryPoints: [{ in: 'monaco-editor/editor/editor.worker', out: 'monaco-worker' }, ...readdirSync('src').filter((file) => file.endsWith('.js')).map((file) => `src/${file}`)],
  outbase: 'src',
  outdir: 'dist',
  bundle: true,
  splitting: true,
  format: 'esm',
  minify: true,
  target: 'chrome126',
  loader: { '.ttf': 'file' },
  logLevel: 'warning',
});
