import { type EmbedderChoice, openEmbedder } from '@/models/embeddings/choose';
import type { Embedder, EmbedderOptions } from '@/models/embeddings/embedder';

/** The variables that bear on a query. Each client's server has its own. */
export interface AskerVariables {
  /** `HANDOVER_OUTPUT` */
  output: string | undefined;
  /** `DECKHAND_EMBEDDINGS` */
  embeddings: string | undefined;
}

/** Whoever a query is answered for. Keys, proxies and mirrors are theirs, so they open the models. */
export interface Asker extends AskerVariables {
  openEmbedder(choice: EmbedderChoice, options: EmbedderOptions): Promise<Embedder>;
}

export const thisProcess: Asker = {
  output: process.env.HANDOVER_OUTPUT,
  embeddings: process.env.DECKHAND_EMBEDDINGS,
  openEmbedder,
};
