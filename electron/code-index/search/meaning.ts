import type { EmbeddingMode } from '@shared/embedding-modes';
import { messageOf } from '@shared/errors';
import { maskSecrets } from '@shared/mask-secrets';
import { chooseModel } from '@/models/embeddings/choose';
import type { Embedder } from '@/models/embeddings/embedder';
import type { ProjectConfig } from '@/platform/config/project-config';
import { within } from '@/platform/processes/deadline';
import { giveWay } from '@/platform/processes/give-way';
import type { Database } from '@/platform/storage/sqlite';
import type { Asker } from '../asker';
import { fillInBackground, modelState } from '../vectors/background';
import { embeddedFiles, type HeldVectors, holdVectors, quantise } from '../vectors/store';
import { spacedWords } from '../words/terms';
import { type Corpus, corpusOf, type SearchFile, versionOf } from './corpus';
import type { Meaning } from './file-cosines';

/** Long enough for the vectors of a few edited files. */
export const FILL_WAIT_MS = 100;
const QUERY_WAIT_MS = 5000;

export interface MeaningRequest {
  root: string;
  index: Database;
  config: ProjectConfig;
  embeddingMode: EmbeddingMode | undefined;
  asker: Asker;
  /** How long to wait for the model's download and for missing vectors, which go on after the search. Else neither starts. */
  fillWaitMs: number | undefined;
}

interface LoadedVectors {
  version: string;
  model: string;
  corpus: Corpus;
  byFile: Map<SearchFile, HeldVectors>;
}

const loaded = new WeakMap<Database, Promise<LoadedVectors>>();

async function renewed(index: Database, model: string, earlier: LoadedVectors | undefined): Promise<LoadedVectors> {
  const version = versionOf(index);
  if (earlier?.version === version) return earlier;
  const corpus = await corpusOf(index);
  const embedded = embeddedFiles(index, model);
  const files = corpus.files.filter(({ id }) => embedded.has(id));
  const isSame = earlier?.byFile.size === files.length && files.every((file) => earlier.byFile.has(file));
  if (isSame) return { ...earlier, version, corpus };
  const byFile = new Map<SearchFile, HeldVectors>();
  for (const file of files) {
    if (!earlier?.byFile.has(file)) await giveWay();
    byFile.set(file, earlier?.byFile.get(file) ?? holdVectors(index, file, model));
  }
  return { version, model, corpus, byFile };
}

/** Loads them once for all who ask. */
function vectorsOf(index: Database, model: string): Promise<LoadedVectors> {
  const earlier = loaded.get(index)?.catch(() => undefined) ?? Promise.resolve(undefined);
  const vectors = earlier.then((known) => renewed(index, model, known?.model === model ? known : undefined));
  loaded.set(index, vectors);
  return vectors;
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
  const { root, index, config, embeddingMode, asker, fillWaitMs } = request;
  const choice = chooseModel(root, config, embeddingMode, asker.embeddings);
  if ('off' in choice) return { note: choice.off };
  let { byFile: vectors, corpus } = await vectorsOf(index, choice.model);
  if (fillWaitMs !== undefined && vectors.size < corpus.files.length) {
    const state = modelState(choice, asker);
    await within(fillWaitMs, fillInBackground(root, state));
    if (!state.embedder) return { note: state.note };
    ({ byFile: vectors, corpus } = await vectorsOf(index, choice.model));
  }
  const total = corpus.files.length;
  const note = vectors.size < total ? `${vectors.size} of ${total} files have vectors so far.` : undefined;
  if (text === undefined || vectors.size === 0) return { note };

  const state = modelState(choice, asker);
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
