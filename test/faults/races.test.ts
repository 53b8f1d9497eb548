import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import fc from 'fast-check';
import { expect, onTestFinished, test } from 'vitest';
import { workspace } from '../servers/coder/workspace';
import { onPosix } from '../support/systems';

const SEED = Number(process.env.DECKHAND_TEST_SEED ?? 13);
const [AGENTS, STEPS] = [4, 60];
const NAMES = ['appended', 'quiet', 'renamed', 'slow'];

const step = fc.record({
  paths: fc.subarray(NAMES, { minLength: 1 }),
  undo: fc.constantFrom(false, false, true),
  killAfterMs: fc
    .option(fc.nat(25), { freq: 2 })
    .map((delay) => (delay !== null && delay % 4 === 0 ? delay : undefined)),
});

test.runIf(onPosix)(
  'among edits, undos and kills, no outside save and no acknowledged edit is lost',
  async () => {
    const { root, read, connect, invoke } = await workspace(Object.fromEntries(NAMES.map((name) => [name, 'END\n'])));
    const writer = spawn(process.execPath, [join(import.meta.dirname, 'outside-writer.cjs'), `${SEED}`], { cwd: root });
    onTestFinished(() => void writer.kill());
    const printed = text(writer.stdout);
    /** By `file line`, whether the line must be there. A call that died may have gone either way. */
    const promised = new Map<string, boolean>();
    const counts = { edits: 0, undos: 0, kills: 0 };

    async function work(name: string, steps: any[]) {
      let agent = await connect();
      for (const [number, { paths, undo, killAfterMs }] of steps.entries()) {
        const line = `edit-${name}-${number}`;
        const promise = (isThere?: boolean) =>
          paths.forEach((path) =>
            isThere === undefined ? promised.delete(`${path} ${line}`) : promised.set(`${path} ${line}`, isThere),
          );
        async function editAndUndo() {
          const edits = paths.map((path) => ({ path, old_text: 'END\n', new_text: `${line}\nEND\n` }));
          for (const [tool, input] of [['apply_edits', { edits }], ...(undo ? [['undo_edit', {}]] : [])] as const) {
            promise(undefined);
            const { ok, error } = await agent.invoke(tool as string, input as object);
            expect([undefined, 'file_changed', 'partly_written']).toContain(error?.code);
            if (error?.code !== 'partly_written') promise(ok === (tool === 'apply_edits'));
            if (!ok) return;
            counts[tool === 'apply_edits' ? 'edits' : 'undos'] += 1;
          }
        }
        if (killAfterMs === undefined) await editAndUndo();
        else {
          const cutOff = editAndUndo().catch((error) => expect(error.message).toMatch(/closed|Not connected|EPIPE/));
          await sleep(killAfterMs);
          process.kill(agent.pid, 'SIGKILL');
          await cutOff;
          counts.kills += 1;
          agent = await connect();
        }
      }
      return agent;
    }

    const plans = fc.sample(fc.array(step, { minLength: STEPS, maxLength: STEPS }), { seed: SEED, numRuns: AGENTS });
    await Promise.all(plans.map((steps, index) => work(`${index}`, steps)));
    await invoke('list_dir');
    writer.stdin.end();
    await once(writer, 'close');
    const saves = (await printed).trim().split('\n');
    for (const save of saves) promised.set(save, true);
    await (await connect()).invoke('list_dir');

    function broken() {
      const present = new Set(
        NAMES.flatMap((name) =>
          read(name)
            .split('\n')
            .map((line) => `${name} ${line}`),
        ),
      );
      // The writer's own renames overwrite what agents put in that file.
      return [...promised].filter(
        ([line, isThere]) => !line.startsWith('renamed edit') && present.has(line) !== isThere,
      );
    }
    await expect.poll(broken, { timeout: 8000 }).toEqual([]);
    expect(readdirSync(root)).toEqual(NAMES);
    expect([saves.length > 100, counts.edits > 100, counts.undos > 0, counts.kills > 10]).toEqual([
      true,
      true,
      true,
      true,
    ]);
  },
  180_000,
);
