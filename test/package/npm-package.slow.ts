import { execFileSync, spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { readdirSync, symlinkSync } from 'node:fs';
import { delimiter, dirname, join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { beforeAll, expect, onTestFinished, test } from 'vitest';
import { projectRoot } from '../../build/aliases.js';
import { connectEntry } from '../support/mcp';
import { openPage } from '../support/panel';
import { sandbox, scratchFolder, writeFiles } from '../support/sandbox';
import { needNode } from '../support/system-parts';
import { copyOfCheckout, npmVariables } from './bare-machine';
import { expectFileExtensions, workAsCursor } from './main-job';

/** What git's own scripts run when npm clones. */
const FOR_GIT_CLONE = ['basename', 'sed', 'uname'];

const npm = (node: string, cwd: string, ...args: string[]) =>
  execFileSync('npm', args, { cwd, env: npmVariables(node, ...FOR_GIT_CLONE), encoding: 'utf8', stdio: 'pipe' });

const sources = { tarball: '', 'git URL': '' };

beforeAll(() => {
  const repository = copyOfCheckout();
  sources['git URL'] = `git+${pathToFileURL(repository)}`;
  // Packing builds, which in the checkout would take dist/ from under the other checks.
  symlinkSync(join(projectRoot, 'node_modules'), join(repository, 'node_modules'));
  sources.tarball = join(repository, npm(process.execPath, repository, 'pack').trim().split('\n').at(-1)!);
}, 300_000);

const INSTALLS = {
  tarball(node: string, prefix: string, ...flags: string[]) {
    npm(
      node,
      scratchFolder(),
      'install',
      '--global',
      '--prefix',
      prefix,
      '--allow-scripts=better-sqlite3',
      ...flags,
      sources.tarball,
    );
    return { bin: join(prefix, 'bin'), modules: join(prefix, 'lib/node_modules') };
  },
  'git URL'(node: string, project: string) {
    writeFiles(project, { 'package.json': JSON.stringify({ allowScripts: { 'better-sqlite3': true } }) });
    npm(node, project, 'install', sources['git URL']);
    return { bin: join(project, 'node_modules/.bin'), modules: join(project, 'node_modules') };
  },
};

test('installed without install scripts, it says how to get SQLite on Node 20, and needs none on Node 24', (context) => {
  function reindexOn(node: string) {
    const box = sandbox();
    const { bin } = INSTALLS.tarball(node, box.folder, '--ignore-scripts');
    return spawnSync(node, [join(bin, 'handover'), 'reindex'], {
      env: box.env,
      cwd: box.repository(),
      encoding: 'utf8',
    });
  }
  expect(reindexOn(needNode(context, 20)).stderr).toContain('--allow-scripts=better-sqlite3');
  expect(reindexOn(needNode(context, 24))).toMatchObject({ status: 0 });
});

test('a global install straight from git, which npm cannot build, says what to do instead', () => {
  const prefix = scratchFolder();
  expect(() => npm(process.execPath, prefix, 'install', '-g', '--prefix', prefix, sources['git URL'])).toThrow(
    'npm pack URL',
  );
});

const CASES = [
  ['tarball', 20],
  ['tarball', 26],
  ['git URL', 20],
  ['git URL', 24],
] as const;

// An install from git builds the whole project again, for which `.ci/run` has no time.
const CHOSEN = CASES.filter(([source]) => source === 'tarball' || !process.env.DECKHAND_TEST_TARBALLS_ONLY);

test.for(CHOSEN)('installed from a %s on Node %i, all four commands work', async ([source, major], context) => {
  const node = needNode(context, major);
  const box = sandbox();
  const { bin, modules } = INSTALLS[source](node, join(box.folder, 'npm prefix'));
  expect(readdirSync(join(modules, 'deckhand/dist')).sort()).toEqual([
    'THIRD-PARTY-NOTICES.txt',
    'node',
    'renderer',
    'wasm',
  ]);
  expectFileExtensions(node, join(modules, 'deckhand/dist/node/deckhand.cjs'));

  const root = box.repository();
  const env = { ...box.env, PATH: [bin, dirname(node), '/usr/bin', '/bin'].join(delimiter) };
  const run = (command: string, ...args: string[]) =>
    String(execFileSync(command, args, { env, cwd: root, stdio: 'pipe' }));
  run('deckhand', 'workspace', 'add', root);
  expect(run('deckhand', 'setup', '--client', 'cursor', '--yes')).toMatch(/\d+ tools/);
  await workAsCursor(box, root, '/usr/bin:/bin');
  expect(run('handover', 'search', 'chargeInvoice')).toContain('src/billing.ts');
  expect(run('handoff', 'show')).toContain('Billing is done');
  const coder = await connectEntry({ command: 'handy-coder-mcp', args: [], env, cwd: root });
  expect((await coder.call('get_capabilities')).workspace_root).toBe(root);

  const panel = spawn('deckhand', ['panel', '--no-open'], { env, cwd: root });
  const exited = once(panel, 'exit');
  onTestFinished(async () => void (await (panel.kill() && exited)));
  const page = await openPage(context, String((await once(panel.stdout, 'data'))[0]).trim());
  await page.getByText('café shop').first().waitFor({ state: 'attached' });
});
