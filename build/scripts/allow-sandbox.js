import { spawnSync } from 'node:child_process';
import { realpathSync } from 'node:fs';
import { appArmorBarsNamespaces, appArmorProfile } from '../chromium-sandbox.js';
import { electronBinary } from '../electron-binary.js';

/**
 * @param {string[]} command
 * @param {string} input
 */
function asRoot(command, input) {
  const { status, error } = spawnSync('sudo', command, { input, stdio: ['pipe', 'ignore', 'inherit'] });
  if (status === 0) return;
  console.error(`\`sudo ${command.join(' ')}\` failed. ${error?.message ?? 'An administrator has to run this.'}`);
  process.exit(1);
}

if (appArmorBarsNamespaces()) {
  // The argument names another program than this checkout's Electron.
  const { file, text } = appArmorProfile(realpathSync(process.argv[2] ?? electronBinary()));
  console.log(`Installing this AppArmor profile with sudo, as ${file}:\n\n${text}`);
  // Loaded before it is stored, so that a profile which AppArmor refuses is not there at the next boot.
  asRoot(['apparmor_parser', '--replace'], text);
  asRoot(['tee', file], text);
  console.log(`Done. To take it back: sudo apparmor_parser --remove ${file} && sudo rm ${file}`);
} else {
  console.log('AppArmor does not bar user namespaces here, so nothing was changed.');
}
