import { execFile } from 'node:child_process';
import { copyFileSync, mkdirSync, renameSync, rmSync, symlinkSync } from 'node:fs';
import { homedir } from 'node:os';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { lastingNode, lastingScript } from '@/platform/processes/lasting-paths';
import { program, scratchFolder, writeFiles } from '../support/sandbox';
import { needNode24 } from '../support/system-parts';
import { onLinux, onPosix } from '../support/systems';
import { named, read, user } from './support';

function link(target: string, path: string) {
  mkdirSync(dirname(path), { recursive: true });
  rmSync(path, { force: true });
  symlinkSync(target, path);
}

/** Runs Deckhand on another Node than the tests'. */
function runOn(node: string, box: ReturnType<typeof user>, ...args: string[]) {
  return new Promise<string>((resolve) => {
    execFile(node, [program('deckhand'), ...args], { cwd: box.home, env: box.env }, (_, out, error) =>
      resolve(out + error),
    );
  });
}

function installNode(folder: string) {
  mkdirSync(join(folder, 'bin'), { recursive: true });
  copyFileSync(process.execPath, join(folder, 'bin/node'));
  // Homebrew's and conda's Node find their shared libraries from where the program is.
  link(join(process.execPath, '../../lib'), join(folder, 'lib'));
  return join(folder, 'bin/node');
}

test.runIf(onLinux)("entries and hooks outlast an upgrade of Homebrew's Node", async () => {
  const box = user();
  const brew = (path: string) => join(box.folder, 'brew', path);
  function linkVersion(version: string) {
    link(`../Cellar/node/${version}/bin/node`, brew('bin/node'));
    link(`../Cellar/node/${version}`, brew('opt/node'));
  }
  installNode(brew('Cellar/node/1.0.0'));
  linkVersion('1.0.0');
  await runOn(brew('bin/node'), box, 'setup', '--yes', ...named('claude-code'));
  expect(read(box.home, '.claude/settings.json')).toContain(brew('opt/node/bin/node'));

  renameSync(brew('Cellar/node/1.0.0'), brew('Cellar/node/1.0.1'));
  linkVersion('1.0.1');
  expect(await runOn(brew('bin/node'), box, 'doctor')).toMatch(/^connected/);
});

test.runIf(onLinux)('a Node that was uninstalled is named, and doctor repairs that', async () => {
  const box = user();
  const node = installNode(join(box.home, '.nvm/versions/node/v20.0.0'));
  await runOn(node, box, 'setup', '--yes', ...named('claude-code'));
  rmSync(node);
  expect((await box.doctor()).clients[0].error.message).toContain(`${node}, which has gone`);
  expect((await box.doctor('--fix', '--yes')).code).toBe(0);
  expect(read(box.home, '.claude/settings.json')).not.toContain('.nvm');
});

test.runIf(onLinux)(
  'on a new major version of Node, set-up and doctor say that SQLite must be built again',
  async (context) => {
    const [node, box] = [needNode24(context), user()];
    context.skip(Number(process.versions.napi) >= 10, 'this Node installs the SQLite that every later one loads');
    expect(await runOn(node, box, 'setup', '--yes', ...named('junie'))).toContain('SQLITE_NOT_BUILT');
    expect(await runOn(node, box, 'doctor')).toMatch(/^broken .*\n\s+No SQLite binary loads on Node v24/);
  },
);

test.runIf(onPosix).for([
  [lastingNode, 'Cellar/node@22/22.1.0_1', 'opt/node@22', 'bin/node'],
  [lastingNode, 'snap/node/10245', 'snap/node/current', 'bin/node'],
  [lastingNode, 'mise/installs/node/22.1.0', 'mise/installs/node/22', 'bin/node'],
  [lastingScript, 'g/node_modules/.pnpm/deckhand@0.1.0/node_modules/deckhand', 'g/node_modules/deckhand', 'a.cjs'],
  [lastingScript, 'g/.pnpm/deckhand@0.1.0/node_modules/deckhand', 'g/node_modules/deckhand', 'a.cjs'],
  [lastingScript, 'mise/installs/npm-deckhand/0.1.0', 'mise/installs/npm-deckhand/latest', 'a.cjs'],
] as const)(
  'a link stands in for a versioned folder only while it leads there (%#)',
  ([lasting, folder, alias, file]) => {
    const root = writeFiles(scratchFolder(), { [join(folder, file)]: '', [join('other', file)]: '' });
    link(join(root, 'other'), join(root, alias));
    expect(lasting(join(root, folder, file))).toBe(join(root, folder, file));
    link(join(root, folder), join(root, alias));
    expect(lasting(join(root, folder, file))).toBe(join(root, alias, file));
  },
);

test.runIf(onPosix)("Node from Nix's store goes by the user's profile", () => {
  const node = 'nix/store/abc-nodejs-22.1.0/bin/node';
  const root = writeFiles(scratchFolder(), { [node]: '' });
  link(join(root, node), join(homedir(), '.nix-profile/bin/node'));
  expect(lastingNode(join(root, node))).toBe(join(homedir(), '.nix-profile/bin/node'));
});
