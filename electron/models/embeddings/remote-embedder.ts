import { setImmediate as nextTurn } from 'node:timers/promises';
import { createOpenAICompatible } from '@ai-sdk/openai-compatible';
import { embedMany } from 'ai';
import { DeckhandError } from '@shared/errors';
import type { Keychain } from '@/platform/secrets/keychain';
import { requireKey } from '../language/keys';
import { callProvider, keyHeaders } from '../language/provider-call';
import type { Endpoint } from '../language/types';
import type { Embedder } from './embedder';
import type { RemoteEmbedding } from './remote-choice';

/** Gemini takes no more in one request. */
const BATCH_SIZE = 100;
const TIMEOUT_MS = 60_000;

/** Asks `/embeddings` in OpenAI's format, which Ollama, Gemini and llama.cpp serve too. */
export async function openRemoteEmbedder(remote: RemoteEmbedding, keychain?: Keychain): Promise<Embedder> {
  const key = await requireKey(remote, keychain);
  const endpoint: Endpoint = { ...remote, timeoutMs: TIMEOUT_MS, key: async () => key };
  let dimensions: number | undefined;

  function unitVector(values: number[] = []): Float32Array {
    const length = Math.sqrt(values.reduce((sum, value) => sum + value * value, 0));
    if (length > 0 && values.length === (dimensions ??= values.length))
      return Float32Array.from(values, (value) => value / length);
    throw new DeckhandError(
      'EMBEDDING_EMPTY_RESPONSE',
      `${remote.model} sent vectors that are missing, empty or of different sizes.`,
      'Check that it is an embedding model.',
    );
  }

  function request(texts: string[]): Promise<Float32Array[]> {
    return callProvider(endpoint, {}, async ({ fetch, signal: abortSignal }) => {
      const provider = createOpenAICompatible({
        name: 'deckhand',
        baseURL: remote.baseUrl,
        headers: keyHeaders(remote.provider, key),
        fetch,
      });
      // Providers refuse an empty text.
      const values = texts.map((text) => text || '-');
      const { embeddings } = await embedMany({
        model: provider.embeddingModel(remote.model),
        values,
        abortSignal,
        maxRetries: 0,
      });
      return texts.map((_, index) => unitVector(embeddings[index]));
    });
  }

  // Texts that are asked for in one turn of the event loop share a request.
  let batch: { texts: string[]; vectors: Promise<Float32Array[]> } | undefined;
  async function embedOne(text: string): Promise<Float32Array> {
    if (!batch || batch.texts.length === BATCH_SIZE) {
      const texts: string[] = [];
      const vectors = nextTurn().then(() => {
        batch = undefined;
        return request(texts);
      });
      batch = { texts, vectors };
    }
    const position = batch.texts.push(text) - 1;
    return (await batch.vectors)[position] as Float32Array;
  }

  return { id: remote.id, concurrency: BATCH_SIZE, embed: (texts) => Promise.all(texts.map(embedOne)) };
}
