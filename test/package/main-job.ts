import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { connectEntry, finishedJob } from '../support/mcp';
import { type Sandbox, scratchFolder, writeFiles } from '../support/sandbox';

export const cursorEntry = (box: Sandbox) =>
  JSON.parse(readFileSync(join(box.home, '.cursor/mcp.json'), 'utf8')).mcpServers.deckhand;

/** Deckhand does without this library where it does not load, so nothing else would show that a package lacks it. */
export function expectFileExtensions(node: string, bundle: string) {
  const cwd = writeFiles(scratchFolder(), { a: 'first', b: 'second' });
  const script = "require('module').createRequire(process.argv[1])('fs-native-extensions').swapSync('a', 'b')";
  execFileSync(node, ['-e', script, bundle], { cwd, env: {} });
  expect(readFileSync(join(cwd, 'a'), 'utf8')).toBe('second');
}

/** Works as Cursor would with what was written for it, through every native module, worker and wasm parser. */
export async function workAsCursor(box: Sandbox, root: string, PATH: string) {
  const entry = cursorEntry(box);
  const env = { HOME: box.home, USERPROFILE: box.home, DECKHAND_EMBEDDINGS: 'off', PATH };
  const agent = await connectEntry({ ...entry, env: { ...env, ...entry.env }, cwd: root });

  const { jobId } = await agent.call('regenerate_docs');
  expect(await finishedJob(agent, jobId)).toMatchObject({ state: 'completed' });
  expect(readFileSync(join(root, 'handover/03-ARCHITECTURE.md'), 'utf8')).toContain('Architecture');
  const { results } = await agent.call('semantic_search', { query: 'chargeInvoice' });
  expect(results.map(({ source }: any) => source)).toContain('src/billing.ts');
  expect(JSON.stringify(await agent.invoke('search_text', { query: 'Charges the card' }))).toContain('src/billing.ts');
  expect(await agent.invoke('create_file', { path: 'notes.txt', content: 'hello\n' })).toMatchObject({ ok: true });
  expect((await agent.invoke('read_files', { paths: ['notes.txt'] })).files[0].content).toBe('hello\n');
  await agent.call('memory_save', { project_path: root, summary: 'Billing is done', next_actions: 'Ship it' });
  expect((await agent.call('memory_get', { project_path: root })).handoff.summary).toBe('Billing is done');

  const [{ command }] = JSON.parse(readFileSync(join(box.home, '.cursor/hooks.json'), 'utf8')).hooks.sessionStart;
  const input = JSON.stringify({ conversation_id: 'first', workspace_roots: [root] });
  expect(String(execFileSync('/bin/sh', ['-c', command], { env, cwd: root, input }))).toContain('Billing is done');
  return agent;
}
