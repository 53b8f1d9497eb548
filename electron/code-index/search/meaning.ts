import type { EmbeddingMode } from '@shared/embedding-modes';
import { messageOf } from '@shared/errors';
import { maskSecrets } from '@shared/mask-secrets';
import { chooseModel } from '@/models/embeddings/choose';
import type { Embedder } from '@/models/embeddings/embedder';
import type { ProjectConfig } from '@/platform/config/project-config';
import { within } from '@/platform/processes/deadline';
import type { Database } from '@/platform/storage/sqlite';
import { fillInBackground, modelState } from '../vectors/background';
import { embeddedFiles, type FileVectors, loadVectors, quantise } from '../vectors/store';
import { corpusOf, type SearchFile, versionOf } from './corpus';
import type { Meaning } from './file-cosines';
import { spacedWords } from './terms';

/** Long enough for the vectors of a few edited files. */
const FILL_WAIT_MS = 100;
const QUERY_WAIT_MS = 5000;

export interface MeaningRequest {
  root: string;
  index: Database;
  config: ProjectConfig;
  embeddingMode: EmbeddingMode | undefined;
  /** Whether to download the model and make missing vectors, which goes on after the search. */
  fillsVectors: boolean;
}

interface LoadedVectors {
  version: string;
  model: string;
  byFile: Map<SearchFile, FileVectors>;
}

const loaded = new WeakMap<Database, LoadedVectors>();

function vectorsByFile(index: Database, model: string): LoadedVectors['byFile'] {
  const version = versionOf(index);
  const earlier = loaded.get(index)?.model === model ? loaded.get(index) : undefined;
  if (earlier?.version === version) return earlier.byFile;
  const embedded = embeddedFiles(index, model);
  const files = corpusOf(index).files.filter(({ id }) => embedded.has(id));
  const isSame = earlier?.byFile.size === files.length && files.every((file) => earlier.byFile.has(file));
  const byFile = isSame
    ? earlier.byFile
    : new Map(files.map((file) => [file, earlier?.byFile.get(file) ?? loadVectors(index, file.path, model)]));
  loaded.set(index, { version, model, byFile });
  return byFile;
}

async function embedQuery(embedder: Embedder, text: string): Promise<Float32Array | undefined> {
  const vectors = await within(QUERY_WAIT_MS, embedder.embed([spacedWords(maskSecrets(text).text).join(' ')], 'query'));
  if (!vectors) throw new Error(`It took over ${QUERY_WAIT_MS / 1000} s.`);
  return vectors[0];
}

/** The query's vector and those of the files, as far as they exist; `note` says what is lacking. */
export async function meaningOf(
  text: string | undefined,
  request: MeaningRequest,
): Promise<{ meaning?: Meaning; note?: string }> {
  const { root, index, config, embeddingMode, fillsVectors } = request;
  const choice = chooseModel(root, config, embeddingMode);
  if ('off' in choice) return { note: choice.off };
  if (fillsVectors && vectorsByFile(index, choice.model).size < corpusOf(index).files.length) {
    const state = modelState(choice);
    await within(FILL_WAIT_MS, fillInBackground(root, state));
    if (!state.embedder) return { note: state.note };
  }
  const vectors = vectorsByFile(index, choice.model);
  const total = corpusOf(index).files.length;
  const note = vectors.size < total ? `${vectors.size} of ${total} files have vectors so far.` : undefined;
  if (text === undefined || vectors.size === 0) return { note };

  const state = modelState(choice);
  await state.settled;
  if (!state.embedder) return { note: state.note };
  try {
    const vector = await embedQuery(state.embedder, text);
    return { meaning: vector && { query: quantise(vector), vectors }, note };
  } catch (error) {
    state.retryAt = 0;
    return { note: `The query could not be embedded: ${messageOf(error)}` };
  }
}
