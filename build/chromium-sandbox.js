import { createHash } from 'node:crypto';
import { existsSync, readFileSync } from 'node:fs';

const APPARMOR_SWITCH = '/proc/sys/kernel/apparmor_restrict_unprivileged_userns';

/** Ubuntu 24.04 and later give user namespaces, of which the sandbox is made, only to programs with a profile. */
export const appArmorBarsNamespaces = () =>
  existsSync(APPARMOR_SWITCH) && readFileSync(APPARMOR_SWITCH, 'utf8').trim() === '1';

/**
 * The profile that allows them to one program, and changes nothing else about it.
 * @param {string} program Its real path.
 */
export function appArmorProfile(program) {
  const name = `deckhand-${createHash('sha256').update(program).digest('hex').slice(0, 8)}`;
  // AppArmor reads the path as a pattern, in which any byte can be given by its number.
  const path = program.replace(/[^\w/. \-\u0080-\uffff]/g, (sign) => `\\x${Buffer.from(sign).toString('hex')}`);
  return {
    file: `/etc/apparmor.d/${name}`,
    text: `abi <abi/4.0>,\n\nprofile ${name} "${path}" flags=(unconfined) {\n  userns,\n}\n`,
  };
}

/**
 * @param {string} output What Electron wrote to stderr before it ended.
 * @returns {string | undefined} The cause and the remedy, if it ended for want of its sandbox.
 */
export function sandboxObstacle(output) {
  if (output.includes('Running as root without'))
    return "Chromium's sandbox does not work for root. Run as another user";
  if (!/SUID sandbox helper|No usable sandbox|Failed to move to new namespace|FATAL.*credentials\.cc/.test(output)) {
    return undefined;
  }
  return appArmorBarsNamespaces()
    ? "AppArmor bars the user namespaces that Chromium's sandbox needs, as on Ubuntu 24.04 and later. To allow them for this app alone, run `npm run allow-sandbox` once"
    : "the kernel or the container bars the user namespaces that Chromium's sandbox needs. docs/troubleshooting.md says how to allow them";
}
