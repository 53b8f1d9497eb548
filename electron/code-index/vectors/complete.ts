import type { EmbeddingMode } from '@shared/embedding-modes';
import { DeckhandError } from '@shared/errors';
import type { JobProgress } from '@shared/jobs';
import { chooseModel, openEmbedder } from '@/models/embeddings/choose';
import { readProjectConfig } from '@/platform/config/project-config';
import { withLock } from '@/platform/storage/process-lock';
import { withSoundIndex } from '../reindex';
import { fillVectors, pendingFiles, vectorsLock } from './fill';

interface Options {
  mode?: EmbeddingMode | undefined;
  onProgress(progress: JobProgress): void;
  onNotice(text: string): void;
}

/** Makes all missing vectors. A model that cannot be had is no failure, since search works without it. */
export async function completeVectors(
  root: string,
  { mode, onProgress, onNotice }: Options,
): Promise<{ mode: 'hybrid'; embedded: number } | { mode: 'lexical'; note: string }> {
  const choice = chooseModel(root, readProjectConfig(root), mode);
  if ('off' in choice) return { mode: 'lexical', note: choice.off };
  const pending = await withSoundIndex(root, () => pendingFiles(root, choice.model));
  if (pending.length === 0) return { mode: 'hybrid', embedded: 0 };
  try {
    const embedder = await openEmbedder(choice, { onNotice });
    onProgress({ percent: 0, summary: 'Embedding, or waiting for a server that is at it.' });
    const fill = (): Promise<number> => withSoundIndex(root, () => fillVectors(root, embedder, { onProgress }));
    return { mode: 'hybrid', embedded: await withLock(vectorsLock(root), fill) };
  } catch (error) {
    if (!(error instanceof DeckhandError)) throw error;
    onNotice(`${error.message} Search goes by words alone until then.\n${error.action}`);
    return { mode: 'lexical', note: error.message };
  }
}
