import { spawnSync } from 'node:child_process';
import { cpSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { projectRoot } from '../../build/aliases.js';
import { scratchFolder, writeFiles } from '../support/sandbox';

const FORBIDDEN = {
  'renderer/a.ts': '@/platform/files/paths',
  'shared/a.ts': 'node:fs',
  'electron/panel/a.ts': 'electron',
  'electron/panel/b.ts': '../platform/storage/sqlite',
  'electron/panel/memory/a.ts': './handlers.child',
  'electron/panel/memory/b.ts': '@/servers/memory/store',
  'electron/panel/memory/c.ts': './memory-thread.program',
  'electron/panel/children/a.ts': 'better-sqlite3',
  'electron/main/a.ts': '@/panel/memory/handlers.child',
  'electron/main/b.ts': '@/cli/commands/search',
  'electron/clients/a.ts': '@/history/calls/activity',
  'electron/panel/c.ts': '@/models/embeddings/token-table',
  'electron/platform/a.ts': '@/servers/host/tool',
  'electron/platform/b.ts': './storage/sqlite',
  'electron/servers/docs/a.ts': '../coder/catalog',
  'electron/servers/docs/b.ts': '@modelcontextprotocol/sdk/types.js',
};
const ALLOWED = {
  'electron/panel/memory/a.child.ts': '@/platform/storage/sqlite',
  'electron/panel/memory/b.child.ts': './a.child',
  'electron/panel/a.program.ts': './memory/a.child',
  'electron/main/c.ts': '@/panel/memory/handlers',
  'electron/servers/docs/c.ts': '../host/tool',
};

test('the linter refuses each import that breaks the layers, and no other', () => {
  const sources = Object.entries({ ...FORBIDDEN, ...ALLOWED }).map(([file, target]) => [file, `import '${target}';\n`]);
  const root = writeFiles(scratchFolder(), { ...Object.fromEntries(sources), 'package.json': '{"type":"module"}' });
  for (const file of ['.oxlintrc.json', 'build/lint-layers.js', 'build/aliases.js']) {
    cpSync(join(projectRoot, file), join(root, file));
  }
  const oxlint = join(projectRoot, 'node_modules/oxlint/bin/oxlint');
  const { stdout } = spawnSync(process.execPath, [oxlint, '--format=json'], { cwd: root, encoding: 'utf8' });
  const refused = JSON.parse(stdout).diagnostics.filter(({ code }: any) => code.includes('layers'));
  expect(refused.map(({ filename }: any) => filename.replaceAll('\\', '/')).toSorted()).toEqual(
    Object.keys(FORBIDDEN).toSorted(),
  );
});

test("the bundle of Electron's main process has no SQLite in it", () => {
  const bundle = readFileSync(join(projectRoot, 'dist/desktop/main.cjs'), 'utf8');
  expect(bundle).toContain('PanelCore');
  expect(bundle.match(/better-sqlite3[\w-]*/g)).toBeNull();
});
