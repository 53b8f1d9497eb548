import type { EmbeddingMode } from '@shared/embedding-modes';
import { describeIndexing, reindex } from '@/code-index/reindex';
import { completeVectors } from '@/code-index/vectors/complete';
import { readProjectConfig } from '@/platform/config/project-config';
import { projectFolder } from '@/platform/project-files/project-roots';
import { sweepDerivedData } from '@/servers/host/derived-data';
import { print, printJson } from '../terminal/output';
import { withProgress } from '../terminal/progress';

interface Options {
  force?: boolean;
  json?: boolean;
  verbose?: boolean;
  embeddingMode?: EmbeddingMode;
}

export async function reindexHere({ force, json, verbose, embeddingMode }: Options): Promise<void> {
  const root = projectFolder('.');
  sweepDerivedData();
  const result = await withProgress((onProgress) => reindex(root, { force, onProgress }));
  if (!json) {
    // Images and the like are to be expected, and would bury the rest.
    const named = result.skipped.filter(({ reason }) => verbose || reason !== 'binary');
    for (const { path, reason } of named) console.error(`Skipped ${path}: ${reason}`);
    print(describeIndexing(result));
  }
  const vectors = await withProgress((onProgress, onNotice) =>
    completeVectors(root, { mode: embeddingMode, onProgress, onNotice }),
  );
  const { warnings } = readProjectConfig(root);
  if (json) printJson({ ok: true, ...result, ...vectors, ...(warnings.length > 0 && { warnings }) });
  else if (vectors.mode === 'hybrid' && vectors.embedded > 0) print(`Embedded ${vectors.embedded} passages.`);
  else if (vectors.mode === 'lexical' && embeddingMode && embeddingMode !== 'off')
    console.error(`Nothing was embedded. ${vectors.note}`);
}
