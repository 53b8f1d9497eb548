import { notAccepted } from '@/platform/config/config-trust';
import { embeddingChoice } from '@/platform/config/model-config';
import type { ProjectConfig } from '@/platform/config/project-config';
import { readSettings } from '@/platform/config/settings';
import { DEFAULT_MODEL } from './default-model';
import type { Embedder, EmbedderOptions } from './embedder';
import { type RemoteEmbedding, remoteEmbedding, staysOnThisMachine } from './remote-choice';

export interface EmbedderChoice {
  /** The id of its vectors. */
  model: string;
  remote?: RemoteEmbedding;
}

/**
 * A project can turn embeddings off. It can name a provider only with the user's acceptance, and never a model to
 * download and run. `DECKHAND_EMBEDDINGS` beats both it and the settings.
 */
export function chooseModel(
  root: string,
  config: ProjectConfig,
  mode = config.embedding.mode,
  chosen = process.env.DECKHAND_EMBEDDINGS,
): EmbedderChoice | { off: string } {
  const { enabled, model = DEFAULT_MODEL, remote: saved } = readSettings().embeddings;
  if (mode === 'off' || chosen === 'off' || (!chosen && !enabled)) return { off: 'Embeddings are turned off.' };
  const refusal = notAccepted(root, config, 'embedding');
  const named = chosen ? [] : [refusal ? undefined : embeddingChoice({ ...config.embedding, mode }), saved];
  const remote = named
    .flatMap((choice) => (choice ? remoteEmbedding(choice) : []))
    .find((each) => mode !== 'local-only' || staysOnThisMachine(each));
  if (remote) return { model: remote.id, remote };
  if (mode !== 'remote-only') return { model: chosen || model };
  return {
    off: refusal
      ? `${refusal.message} ${refusal.action}`
      : 'embedding.mode is remote-only, and no provider is chosen with `deckhand model embeddings`.',
  };
}

export async function openEmbedder({ model, remote }: EmbedderChoice, options: EmbedderOptions): Promise<Embedder> {
  if (remote) return (await import('./remote-embedder')).openRemoteEmbedder(remote);
  return (await import('./local-embedder')).openLocalEmbedder(model, options);
}
