import { once } from 'node:events';
import { applyPatch } from 'diff';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { countChangedLines, unifiedDiff } from '@/servers/coder/changes/diff';
import { coderAllowing, reply, site } from '../servers/coder/web/site';
import { workspace } from '../servers/coder/workspace';
import { INITIALIZE } from '../support/http';
import { peakMegabytes } from '../support/processes';
import { sandbox, writeFiles } from '../support/sandbox';
import { onLinux } from '../support/systems';

const numberedLines = (count: number) => Array.from({ length: count }, (_, n) => String(n).padStart(7, '0'));

test.runIf(onLinux)(
  'a stdio message over the limit is answered and never held, and the server carries on',
  async () => {
    const { child, output } = sandbox().start(['deckhand', 'serve']);
    const megabyte = Buffer.alloc(2 ** 20, 'x');
    async function send(start: string, megabytes: number, end: string) {
      child.stdin.write(start);
      for (let sent = 0; sent < megabytes; sent += 1)
        if (!child.stdin.write(megabyte)) await once(child.stdin, 'drain');
      child.stdin.write(`${end}\n`);
    }
    await send(JSON.stringify(INITIALIZE), 0, '');
    await send('{"jsonrpc":"2.0","id":"first","method":"ping","params":{"id":8,"text":"', 400, '"}}');
    await send('{"method":"ping","params":{"id":9,"text":"', 16, '"},"jsonrpc":"2.0","id":3}\r');
    await send('{"jsonrpc":"2.0","id":4,"method":"ping","params":{"text":"', 15, '"}}');
    const error = { message: expect.stringContaining('over 16 MiB') };
    await expect
      .poll(() =>
        output.stdout
          .split('\n')
          .slice(1, -1)
          .map((line) => JSON.parse(line)),
      )
      .toMatchObject([
        { id: 'first', error },
        { id: 3, error },
        { id: 4, result: {} },
      ]);
    expect(peakMegabytes(child.pid!)).toBeLessThan(300);
  },
);

test.runIf(onLinux)('edits all over a million CRLF lines take bounded memory, and are counted one by one', async () => {
  const { invoke, pid } = await workspace({ big: `${numberedLines(1_000_000).join('\r\n')}\r\n` });
  const edits = [0, 2, 4, 6, 9].map((n) => ({ path: 'big', old_text: `0${n}54321`, new_text: 'new' }));
  const { files } = await invoke('apply_edits', { edits, include_diff: true });
  expect(files[0]).toMatchObject({ changed_lines: 5, diff: expect.stringContaining('@@ -954319,7 +954319,7 @@') });
  expect(peakMegabytes(pid)).toBeLessThan(400);
});

test('changes too many to compare are still counted line by line', () => {
  const before = `${numberedLines(10_000).join('\n')}\n`;
  expect(countChangedLines(before, before.replaceAll('0\n', 'x\n'))).toBe(1000);
});

test('the diff of a long file, which is made in parts, still applies', () => {
  const lines = numberedLines(40_000);
  const change = fc.tuple(
    fc.nat(lines.length),
    fc.nat(4),
    fc.array(fc.constantFrom('', 'new', '0020000'), { maxLength: 4 }),
  );
  fc.assert(
    fc.property(fc.array(change, { minLength: 2, maxLength: 30 }), (changes) => {
      const changed = changes.reduce((all, [at, removed, added]) => all.toSpliced(at, removed, ...added), lines);
      const [before, after] = [lines, changed].map((all) => `${all.join('\n')}\n`);
      expect(applyPatch(before, unifiedDiff('f', Buffer.from(before), Buffer.from(after), Infinity)) === after).toBe(
        true,
      );
    }),
    { seed: 9, numRuns: 20 },
  );
});

test.runIf(onLinux).for(['<b>x</b>', '<!---->x'])(
  'a page of a million %s is refused before it fills the memory',
  async (tag) => {
    const server = await site({ '/': reply(tag.repeat(1_200_000), { 'Content-Type': 'text/html' }) });
    const { invoke, pid } = await coderAllowing(server.url);
    expect((await invoke('web_fetch_docs', { url: server.url })).error.code).toBe('page_too_complex');
    expect(peakMegabytes(pid)).toBeLessThan(450);
  },
);

test('a large file with no line ends is refused as an import under a small heap', async () => {
  const box = sandbox();
  writeFiles(box.home, { dump: Buffer.alloc(100e6, 'x') });
  const { stderr } = await box.run(['handoff', 'import', 'dump'], { env: { NODE_OPTIONS: '--max-old-space-size=64' } });
  expect(stderr).toContain('a line of over 4 million characters');
});
