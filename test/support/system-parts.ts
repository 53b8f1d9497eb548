import { execFileSync, spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, mkdirSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { expect, onTestFinished, type TestContext } from 'vitest';
import { projectRoot } from '../../build/aliases.js';
import type { Sandbox } from './sandbox';

/** The path of the first of `names` on PATH. Skips the test, saying so, if there is none. */
export function needProgram({ skip }: TestContext, ...names: string[]) {
  const candidates = names.flatMap((name) => process.env.PATH!.split(delimiter).map((folder) => join(folder, name)));
  return candidates.find((path) => existsSync(path)) ?? skip(`${names[0]} is not on PATH`);
}

/** A file of the real MCP clients that `.ci/run` installs. */
export function needClient({ skip }: TestContext, path: string) {
  const file = join(projectRoot, '.cache', 'clients', 'node_modules', path);
  return existsSync(file) ? file : skip(`${path} is not in .cache/clients; .ci/run installs it`);
}

/** A command prefix that gives a program loopback and no other network. */
export function needNoNetwork(context: TestContext) {
  const [unshare, ip] = [needProgram(context, 'unshare'), needProgram(context, 'ip')];
  const flags = process.getuid?.() === 0 ? '-n' : '-rn';
  if (spawnSync(unshare, [flags, 'true']).status !== 0) context.skip('network namespaces are not permitted here');
  return [unshare, flags, 'sh', '-c', `${ip} link set lo up && exec "$@"`, 'sh'];
}

/** Root reads any file, unless it gives up these capabilities. */
export function obeyFileModes(context: TestContext, box: Sandbox) {
  const dropped = ['--bounding-set', '--inh-caps'].map((set) => `${set}=-dac_override,-dac_read_search`);
  if (process.getuid?.() === 0) box.wrapper.push(needProgram(context, 'setpriv'), ...dropped);
}

/** Gives the sandbox a session bus and an unlocked GNOME keyring of its own. */
export async function startKeyring(context: TestContext, box: Sandbox) {
  const [dbus, keyring, secretTool, dbusSend] = ['dbus-daemon', 'gnome-keyring-daemon', 'secret-tool', 'dbus-send'].map(
    (name) => needProgram(context, name),
  );
  const runtime = join(box.folder, 'run');
  mkdirSync(runtime, { mode: 0o700 });
  Object.assign(box.env, { XDG_RUNTIME_DIR: runtime, DBUS_SESSION_BUS_ADDRESS: `unix:path=${runtime}/bus` });
  const options = { env: box.env };

  const bus = spawn(dbus, ['--session', '--print-address', `--address=${box.env.DBUS_SESSION_BUS_ADDRESS}`], options);
  onTestFinished(() => void bus.kill());
  await once(bus.stdout, 'data');
  const daemon = spawn(keyring, ['--foreground', '--unlock', '--components=secrets'], options);
  onTestFinished(() => void daemon.kill('SIGKILL'));
  daemon.stdin.end('test');
  const listNames = ['--print-reply', '--dest=org.freedesktop.DBus', '/', 'org.freedesktop.DBus.ListNames'];
  await expect.poll(() => String(execFileSync(dbusSend, listNames, options))).toContain('org.freedesktop.secrets');

  return {
    /** It then takes requests and answers none. */
    freeze: () => daemon.kill('SIGSTOP'),
    /** Deckhand's secrets, as a program other than Deckhand reads them. */
    secrets() {
      const { stdout } = spawnSync(secretTool, ['search', '--all', 'service', 'Deckhand'], options);
      return [...String(stdout).matchAll(/^secret = (.*)$/gm)].map(([, secret]) => secret);
    },
  };
}

/** Another Node with its own npm. Version 20 is the oldest supported, 20.19, with npm 10. */
export function needNode({ skip }: TestContext, major: number) {
  const node = join(projectRoot, '.cache', `node${major}`, 'bin', 'node');
  return existsSync(node) ? node : skip(`Node ${major} is not in .cache/node${major}; .ci/run installs it`);
}

export const needNode24 = (context: TestContext) => needNode(context, 24);
