import { expect, test } from 'vitest';
import { unifiedDiff } from '@/servers/coder/changes/diff';
import { diffLines } from '../../renderer/sessions/diff-lines';
import { numbered } from '../sessions/support';

const diff = (before: string, after: string, maxLength?: number) =>
  unifiedDiff('a.sql', Buffer.from(before), Buffer.from(after), maxLength);
const shown = (text: string) =>
  diffLines(text).map((line) => `${line.kind} ${line.oldNumber ?? ''}|${line.newNumber ?? ''} ${line.text}`);

test('lines that look like headers keep their numbers, in each of two diffs of a file', () => {
  expect(shown(diff('-- a/x\nend\n', '++ b/x\n@@ -1,1 +1,1 @@\nend\n') + diff('one', 'two\n'))).toEqual([
    'removed 1| -- a/x',
    'added |1 ++ b/x',
    'added |2 @@ -1,1 +1,1 @@',
    'same 2|3 end',
    'note | Then, after someone else had changed the file:',
    'removed 1| one',
    'note | No newline at end of file',
    'added |1 two',
  ]);
});

test('skipped lines, a binary file and a diff that was cut off all say so', () => {
  const apart = shown(diff(numbered(30), numbered(30).replace('line 1\n', '').replace('line 30', 'last')));
  expect(apart.slice(3, 6)).toEqual(['same 4|3 line 4', 'break | ⋯', 'same 27|26 line 27']);
  expect(shown(diff('\0a', '\0b'))).toEqual([expect.stringContaining('note | Binary content')]);
  expect(shown(diff('', numbered(99), 80) + diff('a\n', 'b\n')).slice(-4)).toEqual([
    expect.stringContaining('note | … the rest'),
    expect.stringContaining('note | Then'),
    'removed 1| a',
    'added |1 b',
  ]);
});
