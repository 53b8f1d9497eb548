import { existsSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { hookPattern } from '@/clients/common/launch';
import { unfailingLine } from '@/clients/common/quoting';
import { writeFiles } from '../support/sandbox';
import { onPosix } from '../support/systems';
import { change, named, read, readJson, snapshot, user } from './support';

const PLUGIN = '.config/opencode/plugins/deckhand.js';
const MINE = { hooks: [{ type: 'command', command: 'say done' }] };

test.runIf(onPosix)(
  'a connection from before sessions is outdated, and a repair keeps what Codex has approved',
  async () => {
    const box = user();
    const files = ['.claude/settings.json', '.codex/hooks.json'].map((path) => join(box.home, path));
    await box.setup(named('claude-code', 'codex', 'opencode'));
    for (const file of files) {
      const { SessionStart, Stop } = JSON.parse(read(file).replaceAll(/'\/bin\/sh' .*? sh /g, '')).hooks;
      writeFileSync(
        file,
        JSON.stringify({ hooks: { SessionStart, Stop: [...Stop, MINE], PreToolUse: [MINE] } }, null, 2),
      );
    }
    rmSync(join(box.home, PLUGIN));
    box.ageRecords();
    const approved = readJson(files[1]).hooks;

    const { code, clients } = await box.doctor();
    const error = { message: expect.stringContaining('lacks the hooks that record sessions') };
    expect([code, clients]).toMatchObject([1, [1, 2, 3].map(() => ({ result: 'outdated', error }))]);
    expect((await box.doctor('--fix', '--yes')).code).toBe(0);
    const ours = { matcher: expect.stringContaining('apply_patch') };
    expect(readJson(files[1]).hooks).toMatchObject({ ...approved, PreToolUse: [MINE, ours] });
    expect(readJson(files[0]).hooks.Stop).toMatchObject([
      { hooks: [{ command: expect.stringContaining('/bin/sh') }] },
      MINE,
    ]);
    expect(existsSync(join(box.home, PLUGIN))).toBe(true);

    await box.setup(['--remove']);
    for (const file of files) expect(readJson(file)).toEqual({ hooks: { Stop: [MINE], PreToolUse: [MINE] } });
  },
);

test("a changed matcher is repaired, without changing it for the user's handlers in the same group", async () => {
  const box = user();
  await box.setup(named('claude-code'));
  const file = join(box.home, '.claude/settings.json');
  const settings = readJson(file);
  const [ours] = settings.hooks.PreToolUse;
  settings.hooks.PreToolUse = [{ matcher: 'Read', hooks: [...ours.hooks, ...MINE.hooks] }];
  writeFileSync(file, JSON.stringify(settings, null, 2));
  expect((await box.doctor()).clients[0].error.message).toContain('has changed');
  await box.doctor('--fix', '--yes');
  expect(readJson(file).hooks.PreToolUse).toEqual([{ matcher: 'Read', ...MINE }, ours]);
});

test('the preview says what is recorded, where hooks are installed', async () => {
  const box = user();
  const preview = async (...args: string[]) => (await box.setup(['--dry-run', ...args])).stdout;
  const notice = /record each session: your requests.*copies of the files.*masked.*this machine, for 30 days/;
  expect(await preview(...named('opencode'), '--servers', 'docs')).toMatch(notice);
  expect(await preview(...named('cursor'), '--no-hooks')).not.toMatch(notice);
  expect(await preview(...named('zed'))).not.toMatch(notice);
});

test("opencode's plugin comes and goes in both scopes, and never replaces a file of the user's", async () => {
  const box = user();
  const cwd = writeFiles(join(box.home, 'project'), { 'a.txt': '' });
  const before = snapshot(box.home);
  for (const scope of ['user', 'project']) await box.setup([...named('opencode'), '--scope', scope], { cwd });
  expect(read(cwd, '.opencode/plugins/deckhand.js')).toBe(read(box.home, PLUGIN));
  change(join(box.home, PLUGIN), /\n/g, '\r\n');
  expect((await box.doctor()).code).toBe(0);
  await box.setup(['--remove']);
  expect(snapshot(box.home)).toEqual(before);

  const own = snapshot(writeFiles(box.home, { [PLUGIN]: 'export const Mine = () => ({});\n' }));
  expect((await box.setup(named('opencode'))).stderr).toContain("is not Deckhand's plugin");
  await box.setup(['--remove']);
  expect(snapshot(box.home)).toEqual(own);
});

test("a PowerShell line is ours with or without its guard, and a user's own line around ours is not", () => {
  const line = unfailingLine(
    { command: 'C:\\node.exe', args: ['C:\\deckhand.cjs', 'hook', 'codex', 'stop'] },
    'powershell',
  );
  expect(line).toBe("C:\\node.exe 'C:\\deckhand.cjs' hook codex stop; trap { exit 0 }; exit 0");
  const lines = [line, line.split(';')[0], 'sh -c "deckhand hook codex stop" && say done'];
  expect(lines.map((each) => hookPattern('codex', '$').test(each))).toEqual([true, true, false]);
});
