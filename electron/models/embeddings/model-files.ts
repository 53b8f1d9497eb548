import { createHash } from 'node:crypto';
import { createReadStream } from 'node:fs';
import { isAbsolute, join } from 'node:path';
import { buffer } from 'node:stream/consumers';
import { expandHome } from '@/platform/files/paths';
import { fetchOutside } from '@/platform/net/fetch-outside';
import { DEFAULT_MODEL, DEFAULT_MODEL_PIN } from './default-model';
import type { EmbedderOptions } from './embedder';
import { readTokenMatrix, type TokenMatrix } from './token-matrix';

const HUB_NAME = /^\w[\w.-]*\/\w[\w.-]*$/;
const ANSWER_MS = 10_000;
const DOWNLOAD_MS = 15 * 60_000;

export interface Model extends TokenMatrix {
  tokens: string[];
}

interface Source {
  open(file: string): Promise<AsyncIterable<Uint8Array>>;
  announce(bytes: number): void;
}

async function download(url: string, signal: AbortSignal | undefined): Promise<AsyncIterable<Uint8Array>> {
  const silence = new AbortController();
  const timer = setTimeout(() => silence.abort(new Error(`${url} did not answer`)), ANSWER_MS);
  const signals = [silence.signal, AbortSignal.timeout(DOWNLOAD_MS), ...(signal ? [signal] : [])];
  const response = await fetchOutside(url, { signal: AbortSignal.any(signals) }).finally(() => clearTimeout(timer));
  if (!response.ok || !response.body) throw new Error(`${url} answered ${response.status}`);
  return response.body;
}

function sourceOf(model: string, { signal, onNotice }: EmbedderOptions): Source {
  const folder = expandHome(model);
  if (isAbsolute(folder)) return { open: async (file) => createReadStream(join(folder, file)), announce() {} };
  if (!HUB_NAME.test(model)) throw new Error('it is neither an absolute path nor a name like owner/model');
  const hub = (process.env.HF_ENDPOINT || 'https://huggingface.co').replace(/\/$/, '');
  const revision = model === DEFAULT_MODEL ? DEFAULT_MODEL_PIN.revision : 'main';
  return {
    open: (file) => download(`${hub}/${model}/resolve/${revision}/${file}`, signal),
    announce: (bytes) =>
      onNotice?.(
        `Downloading the embedding model ${model} (${Math.ceil(bytes / 1e6)} MB) from ${new URL(hub).host}, once. ` +
          'To do without, set embedding.mode to "off" in .handover.yml.',
      ),
  };
}

/** The vocabulary and token matrix of `model`, which is a folder or a Hugging Face name. */
export async function readModel(model: string, options: EmbedderOptions): Promise<Model> {
  const { open, announce } = sourceOf(model, options);
  const { values, width } = await readTokenMatrix(await open('model.safetensors'), announce);
  const vocabulary = await buffer(await open('vocab.txt'));
  if (
    model === DEFAULT_MODEL &&
    createHash('sha256').update(vocabulary).update(values).digest('hex') !== DEFAULT_MODEL_PIN.sha256
  ) {
    throw new Error('the download does not match its checksum');
  }
  const tokens = vocabulary.toString().trimEnd().split(/\r?\n/);
  if (tokens.length * width > values.length) throw new Error('its vocab.txt has more tokens than its weights');
  return { tokens, values, width };
}
