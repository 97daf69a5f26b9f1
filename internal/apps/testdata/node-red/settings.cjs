const process = require('node:process');

// Stop when the test has gone.
process.stdin.on('end', () => process.exit()).resume();

module.exports = {
  uiHost: '127.0.0.1',
  uiPort: 0,
  credentialSecret: false,
  // Nothing may be asked of another host.
  telemetry: { enabled: false, updateNotification: false },
  externalModules: { autoInstall: false, palette: { allowInstall: false }, modules: { allowInstall: false } },
  editorTheme: { tours: !process.env.NO_TOUR, palette: { catalogues: [] } },
};
