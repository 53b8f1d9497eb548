import { execFileSync, spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { appendFileSync, cpSync, readdirSync, readFileSync, renameSync, rmSync, statSync, symlinkSync } from 'node:fs';
import { isBuiltin } from 'node:module';
import { join } from 'node:path';
import { extractAll, listPackage } from '@electron/asar';
import { FuseV1Options, getCurrentFuseWire } from '@electron/fuses';
import { build } from 'electron-builder';
import { beforeAll, expect, onTestFinished, test, type TestContext } from 'vitest';
import { addCommandsToPath } from '@/clients/path-commands';
import { installRuntime } from '@/platform/processes/packaged-runtime';
import { configureRuntime } from '@/platform/processes/runtime';
import { projectRoot } from '../../build/aliases.js';
import { builderConfig } from '../../build/electron-builder.js';
import { stageRuntime } from '../../build/stage-runtime.js';
import { electronStandIn } from '../main/electron-stand-in';
import { connectHttp } from '../support/mcp';
import { sandbox, scratchFolder, writeFiles } from '../support/sandbox';
import { needNode24, needProgram, startKeyring } from '../support/system-parts';
import { cursorEntry, expectFileExtensions, workAsCursor } from './main-job';

// The real electron-builder validates the configuration and packs the Linux app here, but around a stand-in for
// Electron: a file that holds nothing but a row of fuses, all of them on.
const FUSE_ROW = `dL7pKGdnNz796PbbjQWNKmHXBZaB9tsX\x01\x09${'1'.repeat(9)}`;

let app: string;
/** What the app's archive holds, as plain files. */
let archive: string;

function folderWithOnlyGit(context: TestContext) {
  const folder = scratchFolder();
  symlinkSync(needProgram(context, 'git'), join(folder, 'git'));
  return folder;
}

beforeAll(async () => {
  const folder = scratchFolder();
  stageRuntime(join(folder, 'staged', 'runtime'));
  const config = builderConfig(join(folder, 'staged'), {});
  const electronDist = writeFiles(join(folder, 'electron'), { electron: FUSE_ROW });
  await build({
    projectDir: projectRoot,
    linux: ['dir'],
    config: { ...config, electronDist, directories: { ...config.directories, output: join(folder, 'out') } },
  });
  app = join(
    folder,
    'out',
    readdirSync(join(folder, 'out')).find((name) => name.endsWith('unpacked'))!,
  );
  archive = join(folder, 'archive');
  extractAll(join(app, 'resources', 'app.asar'), archive);
}, 300_000);

test('the archive holds every file that the window and the main process load, and nothing else', () => {
  const built = ['desktop', 'renderer'].flatMap((folder) =>
    ['', ...readdirSync(join(projectRoot, 'dist', folder), { recursive: true, encoding: 'utf8' })]
      .filter((name) => name !== 'package.json')
      .map((name) => join('/dist', folder, name)),
  );
  const packed = listPackage(join(app, 'resources', 'app.asar'), { isPack: false });
  expect(packed.filter((path) => !path.startsWith('/node_modules')).sort()).toEqual(
    [...built, '/dist', '/package.json'].sort(),
  );

  for (const bundle of ['main.cjs', 'preload.cjs']) {
    const code = readFileSync(join(projectRoot, 'dist', 'desktop', bundle), 'utf8');
    // Ajv has the word in strings of code that it can write out.
    const required = [...code.matchAll(/(?<!["'`])\b(?:require|import)\(["'`]([^"'`]+)["'`]\)/g)].map(
      ([, name]) => name,
    );
    expect(new Set(required.filter((name) => !isBuiltin(name)))).toEqual(new Set(['electron']));
  }
});

test('the app and its servers each load the file extensions, and carry binaries for this system alone', () => {
  const runtime = join(app, 'resources', 'runtime');
  expectFileExtensions(process.execPath, join(archive, 'dist/desktop/main.cjs'));
  expectFileExtensions(join(runtime, 'node'), join(runtime, 'dist/node/deckhand.cjs'));

  const binariesIn = (folder: string) =>
    readdirSync(folder, { recursive: true, encoding: 'utf8' }).filter((path) => /\.(node|bare)$/.test(path));
  const system = `${process.platform}-${process.arch}`;
  const own = [`node_modules/fs-native-extensions/prebuilds/${system}/fs-native-extensions.node`];
  expect([binariesIn(archive), binariesIn(join(app, 'resources', 'app.asar.unpacked'))]).toEqual([own, own]);
  expect(binariesIn(runtime).filter((path) => path.includes('prebuilds') && !path.includes(system))).toEqual([]);

  const notices = readFileSync(join(runtime, 'dist', 'THIRD-PARTY-NOTICES.txt'), 'utf8');
  const unnoticed = readdirSync(join(archive, 'node_modules')).filter((name) => !notices.includes(`\n${name} `));
  expect(unnoticed).toEqual([]);
});

test('the fuses that let another program run code as the app are off', async () => {
  const wire: any = await getCurrentFuseWire(join(app, 'deckhand-desktop'));
  const off = Object.keys(wire).filter((fuse) => wire[fuse] === '0'.charCodeAt(0));
  expect(off.map((fuse) => FuseV1Options[Number(fuse)])).toEqual([
    'RunAsNode',
    'EnableNodeCliInspectArguments',
    'GrantFileProtocolExtraPrivileges',
  ]);
});

test('the packaged main process indexes and connects a client with no Node on PATH', async (context) => {
  const box = sandbox();
  const root = box.repository();
  const outerEnv = { ...process.env };
  Object.assign(process.env, box.env, { PATH: folderWithOnlyGit(context) });
  Object.assign(process, { resourcesPath: join(app, 'resources') });
  const electron = electronStandIn();
  electron.app.isPackaged = true;
  electron.load('main', archive);
  onTestFinished(async () => {
    electron.app.emit('will-quit', { preventDefault() {} });
    await expect.poll(() => electron.app.exit.mock.calls).toEqual([[0]]);
    Object.assign(process.env, outerEnv);
  });
  await expect.poll(() => electron.ipcMain.handle.mock.calls.length).toBe(1);
  async function ask(channel: string, input = {}) {
    const sender = { senderFrame: { parent: null, url: 'deckhand://app/' } };
    const { error, value } = await electron.ipcMain.handle.mock.calls[0][1](sender, channel, input);
    expect(error).toBeUndefined();
    return value;
  }

  await ask('workspaces.add', { root });
  await expect.poll(async () => (await ask('index.status', { root })).index?.files).toBe(3);
  const site = { id: 'cursor', scope: 'user' };
  const [{ fingerprint }] = await ask('clients.preview', { changes: [{ ...site, action: 'connect' }] });
  await ask('clients.apply', { ...site, action: 'connect', fingerprint });
  expect(await ask('clients.verify', site)).toMatchObject({ tools: expect.any(Number) });
  expect(cursorEntry(box).command).toBe(join(box.data, 'runtime/current/node'));
});

test('the servers need no Node, and clients keep working after the app is updated and deleted', async (context) => {
  const box = sandbox();
  const keyring = await startKeyring(context, box);
  const root = box.repository();
  const mount = join(box.folder, 'My Applications', '.mount_Deck1');
  cpSync(join(app, 'resources', 'runtime'), mount, { recursive: true });
  const onlyGit = folderWithOnlyGit(context);
  const { XDG_RUNTIME_DIR, DBUS_SESSION_BUS_ADDRESS } = box.env;
  const env = {
    HOME: box.home,
    DECKHAND_HOME: join(box.home, "Ann's app data"),
    PATH: onlyGit,
    DECKHAND_EMBEDDINGS: 'off',
  };

  // What the app does when it starts, and when it is asked for the commands.
  Object.assign(process.env, { HOME: env.HOME, DECKHAND_HOME: env.DECKHAND_HOME });
  configureRuntime(installRuntime(mount));
  const deckhand = join(addCommandsToPath().folder, 'deckhand');
  const run = (...args: string[]) => String(execFileSync(deckhand, args, { env, cwd: root, stdio: 'pipe' }));
  run('workspace', 'add', root);
  expect(run('setup', '--client', 'cursor', '--yes')).toMatch(/\d+ tools/);
  expect(cursorEntry(box).command).toBe(join(env.DECKHAND_HOME, 'runtime/current/node'));
  const startedBefore = await workAsCursor(box, root, onlyGit);

  const update = join(box.folder, 'My Applications', '.mount_Deck2');
  renameSync(mount, update);
  appendFileSync(join(update, 'runtime-id'), '-next');
  installRuntime(update);
  rmSync(update, { recursive: true });
  expect(await startedBefore.invoke('git_manage', { action: 'status' })).toMatchObject({ ok: true });
  rmSync(join(root, 'notes.txt'));
  await workAsCursor(box, root, onlyGit);
  expect(run('doctor')).toMatch(/\d+ tools/);

  const keychainEnv = { ...env, XDG_RUNTIME_DIR, DBUS_SESSION_BUS_ADDRESS };
  const server = spawn(deckhand, ['serve', '--transport', 'http', '--port', '0'], { env: keychainEnv, cwd: root });
  const exited = once(server, 'exit');
  onTestFinished(async () => void (await (server.kill() && exited)));
  let log = '';
  server.stderr.on('data', (chunk) => (log += chunk));
  await expect.poll(() => log).toContain('Ready:');
  const overHttp = await connectHttp(/Endpoint: (.*)/.exec(log)![1], keyring.secrets()[0]);
  expect((await overHttp.call('memory_get', { project_path: root })).handoff.summary).toBe('Billing is done');

  run('setup', '--remove', '--yes');
  expect(statSync(join(box.home, '.cursor/mcp.json'), { throwIfNoEntry: false })).toBeUndefined();
});

test('a Node that needs shared libraries is refused', (context) => {
  const script = `(await import('./build/stage-runtime.js')).stageRuntime(${JSON.stringify(scratchFolder())})`;
  const { stderr } = spawnSync(needNode24(context), ['--input-type=module', '-e', script], { cwd: projectRoot });
  expect(String(stderr)).toContain('needs shared libraries');
});
