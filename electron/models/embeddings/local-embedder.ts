import { DeckhandError, messageOf } from '@shared/errors';
import { withLock } from '@/platform/storage/process-lock';
import type { Database } from '@/platform/storage/sqlite';
import { isDamagedDatabase } from '@/platform/storage/sqlite-file';
import type { Embedder, EmbedderOptions } from './embedder';
import { openTokenTable, rowOf, storeTokens, type TokenRow, widthOf } from './token-table';

const WORD = /[\p{L}\p{N}]+/gu;
const LONGEST_TOKEN = 20;
/** A word that falls into pieces this short on average is gibberish, or in a script that the model does not know. */
const GIBBERISH_PIECE_LENGTH = 2.5;
/** Shorter parts of a word say how it is spelt, and not what it means. */
const SHORTEST_TELLING_PIECE = 4;
/** More than the vocabulary of most projects. The words share their tokens' rows, so this is a few megabytes. */
const MAX_REMEMBERED_WORDS = 20_000;

/** WordPiece: again and again, the longest token that the rest of the word starts with. */
function piecesOf(word: string, rowFor: (token: string) => TokenRow | undefined): TokenRow[] {
  const telling: TokenRow[] = [];
  let count = 0;
  for (let start = 0, end; start < word.length; start = end) {
    let row;
    end = Math.min(word.length, start + LONGEST_TOKEN);
    while (end > start && !(row = rowFor((start ? '##' : '') + word.slice(start, end)))) end -= 1;
    if (!row) return [];
    if (end - start >= Math.min(word.length, SHORTEST_TELLING_PIECE)) telling.push(row);
    count += 1;
  }
  return count === 1 || word.length > GIBBERISH_PIECE_LENGTH * count ? telling : [];
}

function pooler(table: Database): (text: string, isQuery: boolean) => Float32Array {
  const width = widthOf(table);
  const remembered = new Map<string, TokenRow[]>();
  const rows = new Map<string, TokenRow>();
  function rowFor(token: string): TokenRow | undefined {
    const row = rows.get(token) ?? rowOf(table, token);
    if (row) rows.set(token, row);
    return row;
  }
  // Outside a transaction, each look-up would lock and unlock the file.
  const split = table.transaction((word: string) => piecesOf(word, rowFor));
  return (text, isQuery) => {
    if (remembered.size > MAX_REMEMBERED_WORDS) for (const map of [remembered, rows]) map.clear();
    const sum = new Float32Array(width);
    const words = text.toLowerCase().match(WORD) ?? [];
    let known = 0;
    for (const word of words) {
      let pieces = remembered.get(word);
      if (!pieces) remembered.set(word, (pieces = split(word)));
      if (pieces.length > 0) known += 1;
      for (const { scale, bytes } of pieces)
        for (let at = 0; at < width; at += 1) sum[at] = (sum[at] as number) + scale * (bytes[at] as number);
    }
    let squares = 0;
    for (let at = 0; at < width; at += 1) squares += (sum[at] as number) ** 2;
    // A query's unknown words keep their share of its length, or one real word amid gibberish would speak for it all.
    // One is forgiven, as a rare term.
    const length = Math.sqrt(squares * (isQuery ? Math.max(1, (words.length - 1) / known) : 1)) || 1;
    for (let at = 0; at < width; at += 1) sum[at] = (sum[at] as number) / length;
    return sum;
  };
}

async function filledTable(model: string, options: EmbedderOptions): Promise<Database> {
  const table = openTokenTable(model);
  async function fill(): Promise<void> {
    if (widthOf(table) === 0) storeTokens(table, await (await import('./model-files')).readModel(model, options));
  }
  if (widthOf(table) === 0) await withLock('model-download', fill, options.signal);
  return table;
}

function failure(model: string, error: unknown): DeckhandError {
  const isDamaged = isDamagedDatabase(error);
  // Empties it now, so that the next process makes it anew.
  if (isDamaged) openTokenTable(model);
  const cause = isDamaged ? 'its stored copy was damaged' : messageOf((error as Error).cause ?? error);
  return new DeckhandError(
    'EMBEDDING_LOCAL_UNAVAILABLE',
    `The embedding model ${model} could not be loaded: ${cause}.`,
    'Check the network or the model, then run `handover reindex`.',
  );
}

/** Static embeddings: a text's vector is the sum of its tokens' rows in the model's input layer. No network is run. */
export async function openLocalEmbedder(model: string, options: EmbedderOptions): Promise<Embedder> {
  const table = await filledTable(model, options)
    .catch((error: unknown) => (isDamagedDatabase(error) ? filledTable(model, options) : Promise.reject(error)))
    .catch((error: unknown) => Promise.reject(failure(model, error)));
  const pool = pooler(table);
  async function embed(texts: string[], use?: 'query'): Promise<Float32Array[]> {
    try {
      return texts.map((text) => pool(text, use === 'query'));
    } catch (error) {
      throw failure(model, error);
    }
  }
  return { id: model, concurrency: 1, embed };
}
