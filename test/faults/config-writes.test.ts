import { join } from 'node:path';
import { expect, test } from 'vitest';
import { projectRoot } from '../../build/aliases.js';
import { named, read, snapshot, user } from '../clients/support';
import { writeFiles } from '../support/sandbox';
import { preloading, privateDisk } from './support';

const MINE = {
  '.claude.json': '{"numStartups":3}',
  '.claude/settings.json': '{\n  "theme": "dark"\n}\n',
  '.claude/CLAUDE.md': '# Mine\n',
};
const CLIENT = named('claude-code');

test('set-up killed at any write leaves whole files, and both a second run and removal still work', async () => {
  for (let nth = 1; ; nth += 1) {
    const box = user();
    writeFiles(box.home, MINE);
    const before = snapshot(box.home);
    const env = preloading(
      box,
      `const fs = require('fs'), real = fs.renameSync; let calls = 0;
       fs.renameSync = (...paths) => (++calls === ${nth} ? process.kill(process.pid, 'SIGKILL') : real(...paths));`,
    );
    if ((await box.setup(CLIENT, { env })).code === 0) return expect(nth).toBeGreaterThan(4);
    expect(JSON.parse(read(box.home, '.claude.json')).numStartups).toBe(3);
    expect(JSON.parse(read(box.home, '.claude/settings.json')).theme).toBe('dark');
    expect((await box.setup(CLIENT)).stdout).toContain('answered with 11 tools');
    await box.setup(['--remove']);
    expect(snapshot(box.home)).toEqual(before);
  }
}, 180_000);

test('a disk with room for only part of the new config keeps the old one', async (context) => {
  const box = user();
  box.env.PATH = process.env.PATH!;
  const disk = await privateDisk(context, box, join(box.home, '.cursor'));
  const config = JSON.stringify({ notes: 'x'.repeat(50_000) });
  writeFiles(box.folder, { config });
  disk.shell('cp ../../config mcp.json && head -c 8192 /dev/zero > room');
  disk.fill();
  disk.shell('rm room');
  const { code, stdout, stderr } = await box.setup([...named('cursor'), '--no-hooks']);
  expect([code, stdout + stderr]).toEqual([1, expect.stringContaining('Free some disk space')]);
  expect([disk.shell('ls -A'), disk.shell('cat mcp.json')]).toEqual(['filler\nmcp.json\n', config]);
});

test.for([
  ['while the backup is made', 'fs', 'renameSync', "args[1].endsWith('change.json')"],
  ['at the last moment', 'native', 'swapSync', "args[0].endsWith('.claude.json')"],
])('a config that its client saves %s stays as the client left it', async ([, owner, name, moment]) => {
  const box = user();
  writeFiles(box.home, MINE);
  const env = preloading(
    box,
    `const fs = require('fs'), native = require(${JSON.stringify(join(projectRoot, 'node_modules/fs-native-extensions'))});
     const real = ${owner}.${name}; let saved;
     ${owner}.${name} = (...args) => {
       if (!saved && ${moment}) saved = !fs.writeFileSync(process.env.HOME + '/.claude.json', '{"numStartups":4}');
       return real(...args);
     };`,
  );
  const before = snapshot(box.home);
  const { code, stdout, stderr } = await box.setup(CLIENT, { env });
  expect([code, stdout + stderr]).toEqual([1, expect.stringContaining('Another program saved')]);
  expect(snapshot(box.home)).toEqual({ ...before, '.claude.json': ['{"numStartups":4}', before['.claude.json'][1]] });
  expect((await box.setup(CLIENT)).code).toBe(0);
});
