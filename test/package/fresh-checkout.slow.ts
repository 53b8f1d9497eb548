import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { cpSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { openPage } from '../support/panel';
import { git, sandbox } from '../support/sandbox';
import { needNode } from '../support/system-parts';
import { barePath, copyOfCheckout, npmVariables } from './bare-machine';
import { expectFileExtensions } from './main-job';

test.for([20, 26])("the README's commands work on Node %i with only npm, git and a shell", async (major, context) => {
  const node = needNode(context, major);
  const cwd = copyOfCheckout();
  execFileSync('npm', ['ci'], { cwd, env: npmVariables(node), stdio: 'pipe' });
  expect(git(cwd, 'status', '--porcelain')).toBe('');

  const box = sandbox();
  const env = { ...box.env, PATH: barePath(node), npm_config_update_notifier: 'false' };
  const npmTest = ['test', '--', 'test/build/installing', 'test/platform/sqlite-library', '--maxWorkers=1'];
  expect(String(execFileSync('npm', npmTest, { cwd, env, stdio: 'pipe' }))).toMatch(/[1-9]\d* passed, 0 failed/);

  // What a desktop package that is built on this Node takes from node_modules is enough to run on.
  const list = "console.log(JSON.stringify((await import('./build/native-packages.js')).runtimePackages()))";
  const packages = JSON.parse(String(execFileSync(node, ['--input-type=module', '-e', list], { cwd, env })));
  const staged = join(box.folder, 'staged');
  const files = Object.entries<string[]>(packages).flatMap(([name, paths]) =>
    ['package.json', ...paths].map((path) => join('node_modules', name, path)),
  );
  for (const path of ['dist', ...files]) cpSync(join(cwd, path), join(staged, path), { recursive: true });
  const handover = join(staged, 'dist/node/handover.cjs');
  const inRepository = { cwd: box.repository(undefined, 'other'), env, stdio: 'pipe' } as const;
  execFileSync(node, [handover, 'reindex'], inRepository);
  expect(String(execFileSync(node, [handover, 'search', 'chargeInvoice'], inRepository))).toContain('src/billing.ts');
  expectFileExtensions(node, handover);

  // In a group of its own, because npm's shell does not pass a signal on.
  const start = spawn('npm', ['start', '--silent', '--', '--no-open'], { cwd, env, detached: true });
  const closed = once(start, 'close');
  onTestFinished(async () => void (await (process.kill(-start.pid!) && closed)));
  const page = await openPage(context, String((await once(start.stdout, 'data'))[0]).trim());
  await page.getByLabel('Path of a repository').fill(box.repository());
  await page.getByRole('button', { name: 'Add workspace' }).click();
  await page.getByText(/\d+ files indexed/).waitFor();
});
