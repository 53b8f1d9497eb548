import { readFileSync, statSync } from 'node:fs';
import type { Handlers } from '@shared/contract/channel';
import type { docsChannels } from '@shared/contract/docs';
import { DeckhandError } from '@shared/errors';
import { maskSecrets } from '@shared/mask-secrets';
import { confine } from '@/platform/files/confine';
import { serveCalls } from '@/platform/processes/worker-pool';

const MAX_DOCUMENT_LENGTH = 1_000_000;
const MAX_FILE_BYTES = 10 * 1024 * 1024;
const LINES_EACH_WAY = 400;
const MAX_LINE_LENGTH = 2000;

/** What a generated document holds for programs. */
const BOOKKEEPING = /^---\n[^]*?\n---\n|<!-- ai:structured -->[^]*<!-- \/ai:structured -->/g;

const tooLarge = (path: string): DeckhandError =>
  new DeckhandError('file_too_large', `${path} is too large to show here.`, 'Open it in your editor.');

function readShowable(root: string, path: string): Buffer {
  const file = confine(root, path);
  const stats = statSync(file, { throwIfNoEntry: false });
  if (!stats?.isFile()) {
    throw new DeckhandError('not_a_file', `This workspace has no file ${path}.`, 'It may have moved: search for it.');
  }
  if (stats.size <= MAX_FILE_BYTES) return readFileSync(file);
  throw tooLarge(path);
}

/** Each `root` has been checked to be a workspace's. */
const handlers = {
  async 'docs.read'({ root, file }) {
    const text = await (await import('@/servers/docs/pages')).readPage(root, file);
    if (text.length > MAX_DOCUMENT_LENGTH) throw tooLarge(file);
    return text.replace(BOOKKEEPING, '');
  },
  'docs.search': async ({ root, query }) => (await import('./typed-search.child')).searchAsTyped(root, query),
  async 'docs.excerpt'({ root, path, around }) {
    const text = (await import('@/platform/files/text-files')).decodeText(readShowable(root, path));
    if (text.includes('\0'))
      throw new DeckhandError('binary_file', `${path} is not text.`, 'Open it in another program.');
    const all = maskSecrets(text).text.replace(/\n$/, '').split('\n');
    const firstLine = Math.max(1, Math.min(around, all.length) - LINES_EACH_WAY);
    const lines = all
      .slice(firstLine - 1, firstLine + 2 * LINES_EACH_WAY)
      .map((line) => (line.length > MAX_LINE_LENGTH ? `${line.slice(0, MAX_LINE_LENGTH)}…` : line));
    return { firstLine, lines, totalLines: all.length };
  },
} satisfies Partial<Handlers<typeof docsChannels>>;

export type DocsThread = typeof handlers;

serveCalls(handlers);
