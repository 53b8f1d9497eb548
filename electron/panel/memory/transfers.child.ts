import { randomUUID } from 'node:crypto';
import { appendFileSync, readdirSync, rmSync, statSync } from 'node:fs';
import { isAbsolute } from 'node:path';
import type { Handlers } from '@shared/contract/channel';
import type { memoryChannels } from '@shared/contract/memory';
import { DeckhandError } from '@shared/errors';
import type { ImportResult } from '@shared/memory';
import { dataPath, ensurePrivateParent, expandHome } from '@/platform/files/paths';
import { listProjects } from '@/servers/memory/projects';
import { exportText } from '@/servers/memory/transfer/export';

const ABANDONED_AFTER_MS = 10 * 60_000;
const EXPORT_PIECE_LENGTH = 2_000_000;

const exportsUnderWay = new Map<string, Generator<string>>();

const importFile = async (file: string, restoreErased?: boolean): Promise<ImportResult> =>
  (await import('@/servers/memory/transfer/import')).importMemory(file, { restoreErased });

function removeAbandonedUploads(): void {
  for (const file of readdirSync(dataPath('uploads')).map((name) => dataPath('uploads', name))) {
    if (statSync(file).mtimeMs < Date.now() - ABANDONED_AFTER_MS) rmSync(file);
  }
}

export const memoryTransfers = {
  'memory.upload'({ upload, base64 }) {
    const [file, bytes] = [dataPath('uploads', upload), Buffer.from(base64, 'base64')];
    if (bytes.toString('latin1', 0, 16) === 'SQLite format 3\0') {
      throw new DeckhandError(
        'invalid_import',
        'A database has to be read where it lies, because its newest entries may be in a log beside it.',
        'Enter its path instead of choosing it.',
      );
    }
    ensurePrivateParent(file);
    removeAbandonedUploads();
    appendFileSync(file, bytes, { mode: 0o600 });
  },
  async 'memory.importUpload'({ upload, name, restoreErased }) {
    const file = dataPath('uploads', upload);
    try {
      return await importFile(file, restoreErased);
    } catch (error) {
      if (error instanceof Error) error.message = error.message.replace(file, () => name);
      throw error;
    } finally {
      rmSync(file, { force: true });
    }
  },
  'memory.importPath'({ path, restoreErased }) {
    if (isAbsolute(expandHome(path))) return importFile(expandHome(path), restoreErased);
    throw new DeckhandError('invalid_import', `${path} is not a full path.`, 'Enter it from the root, or from ~.');
  },
  'memory.export'({ projectId, next }) {
    const pieces = next
      ? exportsUnderWay.get(next)
      : exportText(listProjects().filter(({ id }) => id === (projectId ?? id)));
    if (!pieces) throw new DeckhandError('export_interrupted', 'The export was interrupted.', 'Export again.');
    const key = next ?? randomUUID();
    exportsUnderWay.delete(key);
    let text = '';
    while (text.length < EXPORT_PIECE_LENGTH) {
      const piece = pieces.next();
      if (piece.done) return { text };
      text += piece.value;
    }
    exportsUnderWay.set(key, pieces);
    return { text, next: key };
  },
} satisfies Partial<Handlers<typeof memoryChannels>>;
