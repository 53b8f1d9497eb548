import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { ElicitRequestSchema } from '@modelcontextprotocol/sdk/types.js';
import { connectStdio, newClient } from '../../../support/mcp';
import { sandbox, writeFiles } from '../../../support/sandbox';

const KEY_LINES = Array.from({ length: 12 }, (_, line) => `MIIEv${line}QIBADANBgkqhkiG9w0BAQEFAASCBKcwggSjAgEA`);
export const KEY = `-----BEGIN PRIVATE KEY-----\n${KEY_LINES.join('\n')}\n-----END PRIVATE KEY-----\n`;
/** Part of every secret in these tests. */
export const LEAK = /zebra|QIBADANB/;

/** A repository below `full`, and an agent whose user is asked and gives `user.answer`. */
export async function project(files: Record<string, string | Buffer>, access: string | null = 'ask') {
  const box = sandbox();
  const root = box.repository(files);
  const setAccess = (level: string) => box.run(['deckhand', 'workspace', 'add', root, '--access', level]);
  if (access) await setAccess(access);
  const user = { answer: 'deny', questions: [] as string[] };
  const client = newClient('test-agent', { elicitation: { form: {} } });
  client.setRequestHandler(ElicitRequestSchema, ({ params }: any) => {
    user.questions.push(params.message);
    const [field] = Object.keys(params.requestedSchema.properties);
    return { action: 'accept', content: { [field]: user.answer } };
  });
  const agent = await connectStdio(box, ['deckhand', 'serve'], { cwd: root, client });
  return {
    ...agent,
    box,
    root,
    user,
    setAccess,
    write: (more: typeof files) => writeFiles(root, more),
    onDisk: (path: string) => readFileSync(join(root, path), 'utf8'),
    shown: async (path: string, more = {}) =>
      (await agent.invoke('read_files', { paths: [path], ...more })).files[0]?.content,
    edit: (path: string, old_text: string, new_text: string, options = {}) =>
      agent.invoke('apply_edits', { edits: [{ path, old_text, new_text }], ...options }),
  };
}
