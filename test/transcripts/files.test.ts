import { execFileSync } from 'node:child_process';
import { appendFileSync, truncateSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { TRANSCRIPT_FORMATS } from '@shared/session-events';
import { readTurn } from '@/history/transcripts';
import { scratchFolder } from '../support/sandbox';
import { onLinux } from '../support/systems';
import { jsonLines, saved } from './support';

const NOTHING = { commands: [] };
const ASKS = {
  'claude-code': (content: string) => ({ type: 'user', message: { content } }),
  codex: (message: string) => ({ type: 'event_msg', payload: { type: 'user_message', message } }),
  'gemini-cli': (content: string) => ({ id: content, type: 'user', content }),
  copilot: (content: string) => ({ type: 'user.message', data: { content } }),
  cursor: (content: string) => ({ role: 'user', message: { content } }),
};
const asks = ASKS['claude-code'];
const says = (content: string) => ({ type: 'assistant', message: { content } });
const read = (path: string, offset = 0) => readTurn({ format: 'claude-code', path }, offset);

const REQUEST = 'Café\u2028crème';
const TURN = jsonLines([asks(REQUEST), says('Served.')]);
const DETAILS = { request: REQUEST, words: 'Served.', commands: [] };

test.for([
  ['a BOM', `\uFEFF${TURN}`],
  ['CRLF', TURN.replaceAll('\n', '\r\n')],
  ['no last line end', TURN.trimEnd()],
  ['a half-written line', TURN + JSON.stringify(asks('Next')).slice(0, -5)],
  ['lines that are no entries', `null\n\n[1]\n\0\0\n${TURN}7\n`],
])('%s changes nothing', ([, content]) => {
  expect(read(saved(content))).toEqual(DETAILS);
});

test('only what follows the offset counts, unless the file has shrunk', () => {
  const path = saved(TURN);
  const size = Buffer.byteLength(TURN);
  expect(read(path, size)).toEqual(NOTHING);
  expect(read(path, TURN.indexOf('é') + 1)).toEqual({ words: 'Served.', commands: [] });
  expect(read(path, size + 1)).toEqual(DETAILS);
});

test('of a large file only the end is read', () => {
  const path = saved(jsonLines([asks('Too early')]));
  truncateSync(path, 200 * 1024 * 1024);
  appendFileSync(path, `\n${jsonLines([says('Late.')])}`);
  expect(read(path)).toEqual({ words: 'Late.', commands: [] });
});

test('a missing file, a folder, a compressed file and an unknown format say nothing', () => {
  const folder = scratchFolder();
  for (const path of [join(folder, 'missing'), folder, '', saved(gzipSync(TURN))]) expect(read(path)).toEqual(NOTHING);
  for (const format of ['codex', 'other'] as any[]) expect(readTurn({ format, path: saved(TURN) }, 0)).toEqual(NOTHING);
});

test.runIf(onLinux)('a pipe is not waited for', () => {
  const folder = scratchFolder();
  execFileSync('mkfifo', ['events.jsonl', 'session.db'], { cwd: folder });
  expect(readTurn({ format: 'copilot', path: join(folder, 'events.jsonl') }, 0)).toEqual(NOTHING);
});

test.for(TRANSCRIPT_FORMATS)('%s: entries with values of any type do not cost the request after them', (format) => {
  const type = fc.constantFrom(
    ...'user assistant gemini event_msg item_completed CommandExecution message tool_use tool_result turn_ended'.split(
      ' ',
    ),
    ...'user.message assistant.message tool.execution_start tool.execution_complete'.split(' '),
  );
  const key = fc.constantFrom(...'message content payload item data toolCalls command input text role name'.split(' '));
  const { entry } = fc.letrec((tie) => ({
    value: fc.oneof(
      { maxDepth: 3 },
      fc.jsonValue({ maxDepth: 1 }),
      type,
      tie('entry'),
      fc.array(tie('entry'), { maxLength: 2 }),
    ),
    entry: fc
      .tuple(type, fc.dictionary(key, tie('value'), { maxKeys: 4 }))
      .map(([kind, rest]) => ({ type: kind, ...rest })),
  }));
  const folder = scratchFolder();
  const property = fc.property(fc.array(entry), (entries) => {
    const path = saved(jsonLines([...entries, ASKS[format]('Go')]), folder);
    expect(readTurn({ format, path }, 0)).toEqual({ request: 'Go', commands: [] });
  });
  fc.assert(property, { seed: 5, numRuns: 100 });
});
