import { execFileSync } from 'node:child_process';
import { chmodSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test, type TestContext } from 'vitest';
import { named, user } from '../../clients/support';
import { writeFiles } from '../../support/sandbox';
import { needProgram } from '../../support/system-parts';
import { onLinux } from '../../support/systems';
import { workspace } from './workspace';

function traitTools(context: TestContext, cwd: string) {
  const run = (name: string, ...args: string[]) =>
    execFileSync(needProgram(context, name), args, { cwd, encoding: 'utf8' });
  function restrict(path: string, mode = 0o600) {
    chmodSync(join(cwd, path), mode);
    run('setfacl', '-m', 'u:33:rw', path);
    run('setfattr', '-n', 'user.origin', '-v', 'here', path);
  }
  const traitsOf = (path: string) => run('getfacl', '-n', path) + run('getfattr', '-d', path);
  return { run, restrict, traitsOf };
}

test.runIf(onLinux)('a file keeps its access list and attributes through every change and undo', async (context) => {
  const { root, invoke } = await workspace({ 'dir/f': 'old' });
  const { restrict, traitsOf } = traitTools(context, root);
  restrict('dir/f');
  restrict('dir', 0o700);
  const before = ['dir', 'dir/f'].map(traitsOf);
  expect(before[1]).toMatch(/user:33:rw-\ngroup::---[^]*user.origin/);
  for (const [tool, input] of [
    ['apply_edits', { edits: [{ path: 'dir/f', old_text: 'old', new_text: 'new' }] }],
    ['undo_edit', {}],
    ['create_file', { path: 'dir/f', content: 'over', overwrite: true, backup: true }],
  ] as const) {
    expect((await invoke(tool, input)).ok).toBe(true);
    expect(traitsOf('dir/f')).toBe(before[1]);
  }
  expect(traitsOf('dir/f.bak').replaceAll('.bak', '')).toBe(before[1]);
  await invoke('delete_file', { path: 'dir', recursive: true });
  await invoke('undo_edit');
  expect(['dir', 'dir/f'].map(traitsOf)).toEqual(before);
});

test.runIf(onLinux)('a new file inherits from its folder, and an edited one gains nothing', async (context) => {
  const { box, root, invoke, edit } = await workspace({ plain: 'old' });
  const { run, traitsOf } = traitTools(context, root);
  const before = traitsOf('plain');
  run('setfacl', '-d', '-m', 'u:33:rw', '.', writeFiles(box.data, {}));
  await Promise.all([invoke('create_file', { path: 'made' }), edit('plain', 'old', 'new')]);
  expect([traitsOf('made'), traitsOf('plain')]).toEqual([expect.stringContaining('user:33:rw-'), before]);
});

test.runIf(onLinux)("a client's config keeps its access list and attributes", async (context) => {
  const box = user();
  const { restrict, traitsOf } = traitTools(context, writeFiles(box.home, { '.cursor/mcp.json': '{}' }));
  restrict('.cursor/mcp.json');
  const before = traitsOf('.cursor/mcp.json');
  expect((await box.setup(named('cursor'))).code).toBe(0);
  expect(traitsOf('.cursor/mcp.json')).toBe(before);
});
