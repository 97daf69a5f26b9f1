// Shows the widget named in the address's hash, as "name/state". The states are
//
//   healthy    ready for text
//   locked     disabled or read-only
//   dialog     healthy, behind an open dialog
//   prefilled  a healthy editor that already holds text
//
// Each widget is a module in src, built into dist. Its default export shows it, and returns
// window.widget:
//
//   selectors  the outer wrapper, the real input or key catcher, and any hidden source
//   value()    what the widget itself says that it holds, as plain text
//
// window.shown is set last.
const [name, state] = location.hash.slice(1).split('/');

const link = Object.assign(document.createElement('link'), { rel: 'stylesheet', href: `dist/${name}.css` });
const styled = new Promise((onload, onerror) => document.head.append(Object.assign(link, { onload, onerror })));
const [module] = await Promise.all([import(`./dist/${name}.js`), styled]);

window.widget = await module.default({ host: document.getElementById('host'), locked: state === 'locked', prefilled: state === 'prefilled' });
if (state === 'dialog') {
  const { openDialog } = module.openDialog ? module : await import('./dist/mui-dialog.js');
  await openDialog();
}
await document.fonts.ready;
await Promise.allSettled(document.getAnimations().filter((a) => a.effect.getTiming().iterations === 1).map((a) => a.finished));
window.shown = true;
