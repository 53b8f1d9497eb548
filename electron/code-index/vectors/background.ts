import { messageOf } from '@shared/errors';
import type { EmbedderChoice } from '@/models/embeddings/choose';
import type { Embedder } from '@/models/embeddings/embedder';
import { tryLock } from '@/platform/storage/process-lock';
import type { Asker } from '../asker';
import { fillVectors, vectorsLock } from './fill';

const RETRY_MS = 10 * 60_000;

export interface ModelState {
  embedder?: Embedder;
  /** Why there is no embedder. */
  note: string;
  /** Settles once the model is loaded, has failed, or turns out to need a download. */
  settled: Promise<void>;
  /** Settles once it is loaded or has failed. */
  opened?: Promise<void>;
  /** From when on the model is opened anew, which also mends a damaged one. */
  retryAt: number;
}

const modelsByAsker = new WeakMap<Asker, Map<string, ModelState>>();

/** Starts to load `model`, once for each asker: what fails for one may work with the next one's key or proxy. */
export function modelState(choice: EmbedderChoice, asker: Asker): ModelState {
  const models = modelsByAsker.get(asker) ?? new Map<string, ModelState>();
  modelsByAsker.set(asker, models);
  const known = models.get(choice.model);
  if (known && Date.now() < known.retryAt) return known;
  let settle: () => void;
  const state: ModelState = {
    note: 'The embedding model is loading.',
    settled: new Promise((resolve) => (settle = resolve)),
    retryAt: Infinity,
  };
  function tell(note: string): void {
    console.error((state.note = note));
    settle();
  }
  state.opened = asker.openEmbedder(choice, { onNotice: tell }).then(
    (embedder) => {
      state.embedder = embedder;
      settle();
    },
    (error: unknown) => {
      state.retryAt = Date.now() + RETRY_MS;
      tell(messageOf(error));
    },
  );
  models.set(choice.model, state);
  return state;
}

/** Does nothing while any process, this one included, is at it already. */
export async function fillInBackground(root: string, state: ModelState): Promise<void> {
  await state.opened;
  if (!state.embedder) return;
  let release;
  try {
    release = tryLock(vectorsLock(root));
    if (release) await fillVectors(root, state.embedder);
  } catch (error) {
    console.error(`Embedding stopped: ${messageOf(error)}`);
    state.retryAt = 0;
  } finally {
    release?.();
  }
}
