import { sourceHashOf } from '@/platform/text/seal';
import { selectDocuments } from './documents/catalog';
import { draftDocuments, type DraftOptions } from './generate';
import { type ExistingFile, outputFolder, readOutputFile } from './output/output-folder';

export interface Freshness {
  /** Whether any generated document exists. */
  generated: boolean;
  /** How many documents are as `generate` wrote them, and so could be compared. */
  compared: number;
  stale: { renderer: string; filename: string; reasons: string[] }[];
  /** Files that a person wrote or edited. `generate` leaves them alone, so they are never stale. */
  kept: string[];
}

type Saved = { id: string; saved: ExistingFile | undefined };

/** The index only links to the others, so it counts only when it alone is asked for. */
const comparable = (files: Saved[]): Saved[] =>
  files.filter(({ id, saved }) => saved?.author === 'generated' && (id !== '00-index' || files.length === 1));

/** Whether no document is missing and one at least can be compared. Reads no source. */
export function hasDocuments(root: string, only: string | undefined): boolean {
  const folder = outputFolder(root);
  const files = selectDocuments(only).map(({ id, file }) => ({ id, saved: readOutputFile(folder, file) }));
  return files.every(({ saved }) => saved) && comparable(files).length > 0;
}

/** Compares the documents on disk with what the source gives now. Git history is left out: each commit moves it. */
export async function checkDocuments(root: string, options: DraftOptions): Promise<Freshness> {
  const { folder, drafts } = await draftDocuments(root, options);
  const files = drafts.map((draft) => ({ ...draft, saved: readOutputFile(folder, draft.file) }));
  return {
    generated: files.some(({ saved }) => saved && saved.author !== 'foreign'),
    compared: comparable(files).length,
    stale: files
      .filter(
        ({ saved, text }) =>
          !saved || (saved.author === 'generated' && sourceHashOf(saved.text) !== sourceHashOf(text)),
      )
      .map(({ id, file, saved }) => ({
        renderer: id,
        filename: file,
        reasons: [saved ? 'the source has changed' : 'it is missing'],
      })),
    kept: files.filter(({ saved }) => saved && saved.author !== 'generated').map(({ file }) => file),
  };
}
