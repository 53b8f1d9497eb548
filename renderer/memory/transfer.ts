import type { ImportResult, Project } from '@shared/memory';
import { request } from '../data/bridge';

const PIECE_BYTES = 3_000_000;
/** The desktop app reads the file only once its user has chosen where to save it. */
const DOWNLOAD_KEPT_MS = 10 * 60_000;

function base64Of(piece: Blob): Promise<string> {
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.addEventListener('load', () => resolve(String(reader.result).split(',')[1] ?? ''));
    reader.addEventListener('error', () => reject(reader.error));
    reader.readAsDataURL(piece);
  });
}

/** Sends the bytes, since a page is not told a file's path and the panel may be on another machine. */
export async function importFile(file: File, restoreErased: boolean): Promise<ImportResult> {
  const upload = crypto.randomUUID();
  for (let start = 0; start === 0 || start < file.size; start += PIECE_BYTES) {
    await request('memory.upload', { upload, base64: await base64Of(file.slice(start, start + PIECE_BYTES)) });
  }
  return request('memory.importUpload', { upload, name: file.name, restoreErased });
}

/** Of one project, or of all. */
export async function downloadExport(project: Project | undefined): Promise<void> {
  const pieces: Blob[] = [];
  let next: string | undefined;
  do {
    const piece = await request('memory.export', { projectId: project?.id, next });
    pieces.push(new Blob([piece.text]));
    next = piece.next;
  } while (next);
  const href = URL.createObjectURL(new Blob(pieces, { type: 'application/jsonl' }));
  Object.assign(document.createElement('a'), { href, download: `${project?.name ?? 'deckhand'}-memory.jsonl` }).click();
  setTimeout(() => URL.revokeObjectURL(href), DOWNLOAD_KEPT_MS);
}
