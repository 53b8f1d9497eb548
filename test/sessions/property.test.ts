import { randomUUID } from 'node:crypto';
import { existsSync, readdirSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { packStore } from '@/history/checkpoints/pack';
import { findStore } from '@/history/checkpoints/store';
import { recordEvent } from '@/history/sessions/record';
import { addWorkspace } from '@/platform/config/workspaces';
import { undoChange } from '@/servers/coder/changes/undo';
import { rewindAsUser } from '@/servers/coder/rewind/rewind';
import { sessionDiff } from '@/servers/coder/rewind/session-diff';
import { scratchFolder, writeFiles } from '../support/sandbox';
import { read, treeOf } from './support';

const NAMES = ['a.txt', 'b.txt', 'c.txt'];
const agent = fc.constantFrom(0, 1);
const change = fc.record({
  how: fc.constantFrom('insert', 'insert', 'insert', 'replace', 'replace', 'rewrite', 'delete', 'move'),
  file: fc.constantFrom(...NAMES),
  to: fc.constantFrom(...NAMES),
  at: fc.nat(11),
});
const step = fc.oneof(
  { weight: 3, arbitrary: fc.record({ kind: fc.constant('person'), change }) },
  // With `beside`, a person saves a file while the command runs, which no record can tell from the command's work.
  {
    weight: 4,
    arbitrary: fc.record({
      kind: fc.constantFrom('edit', 'shell'),
      agent,
      change,
      beside: fc.option(change, { freq: 2 }),
    }),
  },
  { weight: 2, arbitrary: fc.record({ kind: fc.constantFrom('prompt', 'stop', 'undo', 'pack'), agent }) },
  {
    weight: 2,
    arbitrary: fc.record({
      kind: fc.constant('rewind'),
      agent,
      turn: fc.nat(3),
      overwrite: fc.boolean(),
      doubtful: fc.boolean(),
    }),
  },
);

/** Every line is written once and names its author, so that it can be followed wherever it goes. */
async function play(steps: any[]) {
  let count = 0;
  const line = (author: string) => `${author} ${(count += 1)}\n`;
  const start = () => Array.from({ length: 8 }, () => line('person')).join('');
  const root = writeFiles(scratchFolder(), { 'a.txt': start(), 'b.txt': start() });
  const conversations = [randomUUID(), randomUUID()];
  const turns = [0, 0];
  const tell = (index: number, happening: any) =>
    recordEvent({ client: 'codex', conversation: conversations[index], folders: [root], ...happening });
  const linesOf = (file: string) => (existsSync(join(root, file)) ? read(root, file).split(/^/m).filter(Boolean) : []);
  const personal = () =>
    readdirSync(root)
      .flatMap(linesOf)
      .filter((text) => text.startsWith('person'));
  /** What people wrote, and have not deleted themselves. */
  const owed = new Set(personal());
  const besideCommands = new Set<string>();

  function apply({ how, file, to, at }: any, author: string) {
    const lines = linesOf(file);
    if (how === 'delete') return rmSync(join(root, file), { force: true });
    if (how === 'move') return existsSync(join(root, file)) && renameSync(join(root, file), join(root, to));
    lines.splice(
      how === 'rewrite' ? 0 : at,
      { insert: 0, replace: 1, rewrite: lines.length }[how as string],
      line(author),
    );
    writeFileSync(join(root, file), lines.join(''));
  }
  function byPerson(what: any) {
    const before = personal();
    apply(what, 'person');
    const after = personal();
    // What a person deletes is theirs to delete.
    for (const text of before) if (!after.includes(text)) owed.delete(text);
    return after.filter((text) => !before.includes(text)).map((text) => (owed.add(text), text));
  }

  async function rewind(request: any) {
    const [before, lines] = [treeOf(root), personal()];
    const { change_id } = await rewindAsUser(request, undefined, 'cli').catch((error) => {
      if (!request.undo || !['nothing_to_undo', 'file_changed'].includes(error.code)) throw error;
      return { change_id: undefined };
    });
    const after = treeOf(root);
    if (!change_id) return expect(after).toEqual(before);
    const gone = lines.filter((text) => !personal().includes(text));
    const isPlain = !request.overwrite && !request.doubtful && !request.undo && !isMuddled;
    if (isPlain) expect(gone.filter((text) => !besideCommands.has(text))).toEqual([]);
    // Its undo gives back every byte, so what it took away is no longer owed.
    const undone = await undoChange(change_id);
    expect(treeOf(root)).toEqual(before);
    await undoChange(undone!);
    expect(treeOf(root)).toEqual(after);
    for (const text of gone) owed.delete(text);
  }

  let isMuddled = false;
  await addWorkspace(root);
  for (const each of steps) {
    const { kind, agent: index, change: what, beside } = each;
    if (kind === 'person') byPerson(what);
    else if (kind === 'pack') await (findStore(root) && packStore(findStore(root)!, { isThorough: index === 1 }));
    else if (kind === 'prompt' || turns[index] === 0) {
      turns[index] += 1;
      await tell(index, { kind: 'prompt', text: 'Go on' });
    } else if (kind === 'stop') await tell(index, { kind: 'stop' });
    else if (kind === 'undo') await rewind({ session: conversations[index], undo: true });
    else if (kind === 'rewind') {
      const { overwrite, doubtful } = each;
      await rewind({ session: conversations[index], turn: 1 + (each.turn % turns[index]), overwrite, doubtful });
    } else {
      const use = {
        id: randomUUID(),
        tool: kind,
        ...(kind === 'edit' ? { paths: [what.file, what.to] } : { command: 'work' }),
      };
      await tell(index, { kind: 'before-tool', use });
      apply(what, 'agent');
      if (beside && kind === 'shell') for (const text of byPerson(beside)) besideCommands.add(text);
      await tell(index, { kind: 'after-tool', use, outcome: { failed: false } });
      // Taking back a move takes a person's lines out of one file, and a conflict may keep them from the other.
      isMuddled ||= what.how === 'move' || (kind === 'shell' && beside?.how === 'move');
    }
  }

  let recoverable = personal().join('');
  for (const [index, session] of conversations.entries()) {
    if (turns[index] === 0) continue;
    recoverable += (await sessionDiff({ session, each: true }, Infinity)).files.map(({ diff }) => diff).join('');
  }
  expect([...owed].filter((text) => !recoverable.includes(text))).toEqual([]);
}

test('after any mix of agent changes, user changes and rewinds, no byte that a person wrote is unrecoverable', async () => {
  const runs = Number(process.env.DECKHAND_TEST_RUNS ?? 25);
  await fc.assert(fc.asyncProperty(fc.array(step, { minLength: 12, maxLength: 30, size: 'max' }), play), {
    seed: 7,
    numRuns: runs,
    endOnFailure: true,
  });
}, 900_000);
