import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { openDatabase } from '@/platform/storage/sqlite-file';
import { connectStdio } from '../support/mcp';
import { modelServer } from '../support/model-server';
import { sandbox } from '../support/sandbox';

const VERSION_1 = `
  CREATE TABLE sessions (
    key TEXT PRIMARY KEY, root TEXT NOT NULL, id TEXT NOT NULL, query TEXT NOT NULL, state TEXT NOT NULL,
    last_sequence INTEGER NOT NULL, updated_at TEXT NOT NULL, UNIQUE (root, id)
  );
  CREATE TABLE events (
    session TEXT NOT NULL REFERENCES sessions ON DELETE CASCADE, sequence INTEGER NOT NULL, at TEXT NOT NULL,
    kind TEXT NOT NULL, data TEXT NOT NULL, PRIMARY KEY (session, sequence)
  ) WITHOUT ROWID;`;

const query = 'What is const zebra?';
const token = { kind: 'token', data: { text: 'A "請求書"\n\u0000 and half a pair: \ud83d' } };
const result = { mode: 'qa', kind: 'answer', query, answer: { answer: 'One.', citations: [] } };
const SESSIONS = {
  completed: [token, { kind: 'final', data: { result } }],
  cancelled: [token, { kind: 'cancelled', data: { reason: 'Enough.' } }],
  failed: [token, { kind: 'error', data: { code: 'QA_STREAM_ERROR', message: 'Cut off.', action: 'Ask again.' } }],
  running: [token],
};

/** A data folder of format version 1 with one session in each state, named for it. */
function withOldSessions() {
  const box = sandbox();
  const [root, at] = [box.repository(), new Date(Date.now() - 60_000).toISOString()];
  const database = openDatabase(join(box.data, 'questions.db'), { migrations: [VERSION_1] });
  const addSession = database.prepare(
    'INSERT INTO sessions (key, root, id, query, state, last_sequence, updated_at) VALUES (?, ?, ?, ?, ?, ?, ?)',
  );
  const addEvent = database.prepare('INSERT INTO events (session, sequence, at, kind, data) VALUES (?, ?, ?, ?, ?)');
  for (const [state, events] of Object.entries(SESSIONS)) {
    addSession.run(`key-${state}`, root, state, query, state, events.length, at);
    events.forEach(({ kind, data }, index) => addEvent.run(`key-${state}`, index + 1, at, kind, JSON.stringify(data)));
  }
  database.close();
  return { box, root, at };
}

test('question sessions of format version 1 keep their events, their state and their question', async () => {
  const { box, root, at } = withOldSessions();
  const { env, requests } = await modelServer([]);
  const { call } = await connectStdio(box, ['handover', 'serve'], { cwd: root, env });
  const status = (sessionId: string) => call('qa_stream_status', { sessionId });
  const events = (sessionId: keyof typeof SESSIONS) =>
    SESSIONS[sessionId].map((event, index) => ({ sessionId, sequence: index + 1, at, ...event }));

  expect(await status('completed')).toMatchObject({ state: 'completed', events: events('completed'), result });
  expect(await status('cancelled')).toMatchObject({ state: 'cancelled', events: events('cancelled') });
  expect(await call('qa_stream_cancel', { sessionId: 'cancelled' })).toMatchObject({
    lastSequence: 2,
    cancelledAt: at,
  });
  expect((await status('failed')).error).toMatchObject({ message: 'Cut off.', events: events('failed') });
  expect((await status('running')).error).toMatchObject({
    state: 'failed',
    events: [...events('running'), { sequence: 2, kind: 'error' }],
  });
  expect(await call('qa_stream_start', { sessionId: 'completed', query })).toMatchObject({ result });
  const other = await call('qa_stream_start', { sessionId: 'completed', query: 'Why?' });
  expect([other.error.code, requests]).toEqual(['QA_STREAM_INVALID_INPUT', []]);
});

test('removing a workspace deletes its sessions from a file that is still of that format', async () => {
  const { box, root } = withOldSessions();
  const isStored = () =>
    readdirSync(box.data).some(
      (name) => name.startsWith('questions') && readFileSync(join(box.data, name)).includes('zebra'),
    );
  await box.run(['deckhand', 'workspace', 'add', root]);
  expect(isStored()).toBe(true);
  await box.run(['deckhand', 'workspace', 'remove', root]);
  expect(isStored()).toBe(false);
});
