import { setTimeout as sleep } from 'node:timers/promises';
import { APICallError } from 'ai';
import type { ErrorCode } from '@shared/error-codes';
import { DeckhandError, messageOf, systemCodeOf } from '@shared/errors';
import { MASK, maskSecrets } from '@shared/mask-secrets';
import { fetchOutside } from '@/platform/net/fetch-outside';
import type { Endpoint } from './types';

const ATTEMPTS = 4;
const FIRST_DELAY_MS = 500;
/** Rate limits are mostly per minute. A longer wait means a spent quota, which the user should hear of. */
const MAX_WAIT_MS = 65_000;
const MAX_CALL_MS = 15 * 60_000;
const MAX_RESPONSE_BYTES = 32 * 1024 * 1024;

export interface Connection {
  key: string | undefined;
  fetch: typeof fetch;
  signal: AbortSignal;
}

interface Failure {
  error: DeckhandError;
  /** Absent if another try would end the same way. */
  retryInMs?: number | undefined;
}

export function keyHeaders(provider: Endpoint['provider'], key: string | undefined): Record<string, string> {
  if (!key) return {};
  return provider === 'azure-openai' ? { 'api-key': key } : { authorization: `Bearer ${key}` };
}

/** What to throw for a reply that stops before its end. */
export const cutOff = (): Error => new Error('the reply stopped before its end');

export const filtered = (): DeckhandError =>
  new DeckhandError(
    'PROVIDER_SAFETY_BLOCKED',
    "The provider's content filter stopped the reply.",
    'Rephrase the request, or choose another model.',
  );

function requestedWait(call: APICallError | undefined): number | undefined {
  const { responseHeaders: headers = {}, responseBody = '' } = call ?? {};
  const after = headers['retry-after'] ?? '';
  const forms = [
    Number.parseFloat(headers['retry-after-ms'] ?? ''),
    Number.parseFloat(after) * 1000,
    Date.parse(after) - Date.now(),
    // Gemini sends no header.
    Number(/"retryDelay"\s*:\s*"([\d.]+)s"/.exec(responseBody)?.[1]) * 1000,
  ];
  const wait = forms.find(Number.isFinite);
  return wait === undefined ? undefined : Math.max(0, wait);
}

function rootCause(error: unknown): unknown {
  return error instanceof Error && error.cause instanceof Error ? rootCause(error.cause) : error;
}

function classify(
  thrown: unknown,
  { baseUrl, model, provider }: Endpoint,
  key: string | undefined,
  backoff: number,
): Failure {
  const cause = rootCause(thrown);
  if (cause instanceof DeckhandError) return { error: cause };
  const call = APICallError.isInstance(thrown) ? thrown : undefined;
  const status = call?.statusCode ?? 200;
  // An error inside a stream is a plain object, and some servers repeat the key in theirs.
  const said =
    status >= 300
      ? providerMessage(call)
      : (cause as { message?: string } | undefined)?.message || systemCodeOf(cause) || messageOf(cause);
  const detail = maskSecrets((key ? said.replaceAll(key, MASK) : said).slice(0, 2000))
    .text.replace(/[\s\p{C}]+/gu, ' ')
    .slice(0, 300)
    .replace(/\.?\s*$/, '.');
  const fail = (code: ErrorCode, problem: string, action: string, retryInMs?: number): Failure => ({
    error: new DeckhandError(
      code,
      `${new URL(baseUrl).host} ${problem}: ${detail}`,
      action,
      status >= 300 ? { status } : {},
    ),
    retryInMs,
  });
  const wait = requestedWait(call);
  // Several providers tell these causes apart only in the body of a 400 or a 429.
  const says = (pattern: RegExp): boolean => status >= 400 && status < 500 && pattern.test(call?.responseBody ?? '');

  if (status === 401 || status === 403 || says(/pass a valid API key|API_KEY_INVALID/)) {
    return fail(
      'PROVIDER_AUTH_FAILED',
      `refused the key (${status})`,
      `Store a valid key with \`deckhand model key ${provider}\` or in the panel's Settings.`,
    );
  }
  if (status === 402 || says(/insufficient_quota|credit balance is too low/)) {
    return fail(
      'PROVIDER_QUOTA_EXCEEDED',
      'says the account has no credit left',
      "Check the account's billing, or choose another provider.",
    );
  }
  if (says(/"code"\s*:\s*"content_filter"/)) return { error: filtered() };
  // No wait helps a request that is by itself over the account's tokens per minute.
  if (status === 429 && !says(/Request too large/)) {
    const action = `Try again ${wait ? `in ${Math.ceil(wait / 1000)} s` : 'later'}, or choose another model.`;
    return fail('PROVIDER_RATE_LIMITED', 'limits the rate of requests', action, wait ?? backoff * 8);
  }
  if (status === 408 || status >= 500)
    return fail('PROVIDER_REQUEST_FAILED', `failed (${status})`, 'Try again later.', wait ?? backoff);
  if (status >= 300) {
    const action = /context|too (long|large)/i.test(detail)
      ? "Set the model's context size with `deckhand model use --context-tokens`."
      : `Check the address ${baseUrl} and the model name ${model}.`;
    return fail('PROVIDER_REQUEST_FAILED', `refused the request (${status})`, action);
  }
  if (call && call.statusCode === undefined) {
    const retryInMs = systemCodeOf(cause) === 'ECONNREFUSED' ? undefined : backoff;
    return fail(
      'PROVIDER_UNREACHABLE',
      'cannot be reached',
      `Check that ${baseUrl} is right and that the server runs.`,
      retryInMs,
    );
  }
  return fail(
    'PROVIDER_BAD_RESPONSE',
    'sent a broken reply',
    `Try again. If it stays, check that ${baseUrl} is the API's address.`,
    backoff,
  );
}

function providerMessage(call: APICallError | undefined): string {
  return (
    call?.responseBody?.match(/"message"\s*:\s*"((?:[^"\\]|\\.){1,2000})"/)?.[1] ??
    (call?.responseBody || call?.message || '')
  );
}

/** One try, which ends if the server stays silent, never finishes or sends without end. */
async function attempt<Result>(
  { baseUrl, timeoutMs }: Endpoint,
  signal: AbortSignal | undefined,
  work: (connection: Omit<Connection, 'key'>) => Promise<Result>,
): Promise<Result> {
  const limits = new AbortController();
  const stop = (code: ErrorCode, problem: string, action: string): void =>
    limits.abort(new DeckhandError(code, `${new URL(baseUrl).host} ${problem}.`, action));
  const silence = setTimeout(
    stop,
    timeoutMs,
    'PROVIDER_TIMEOUT',
    `sent nothing for ${timeoutMs / 1000} s`,
    'Try again, or allow longer with `deckhand model use --timeout`.',
  );
  const deadline = setTimeout(
    stop,
    MAX_CALL_MS,
    'PROVIDER_TIMEOUT',
    `did not finish in ${MAX_CALL_MS / 60_000} minutes`,
    'Choose a faster model.',
  );
  const ended = signal ? AbortSignal.any([signal, limits.signal]) : limits.signal;
  let bytes = 0;

  const boundedFetch: typeof fetch = async (url, init) => {
    // A redirect would carry the key and the code to an address that nobody chose.
    const response = await fetchOutside(String(url), { ...init, redirect: 'manual', signal: ended });
    const meter = new TransformStream<Uint8Array, Uint8Array>({
      transform(chunk, stream) {
        silence.refresh();
        bytes += chunk.length;
        if (bytes <= MAX_RESPONSE_BYTES) return stream.enqueue(chunk);
        stop('PROVIDER_BAD_RESPONSE', 'sent a reply without end', `Check that ${baseUrl} is the API's address.`);
      },
    });
    return new Response(response.body?.pipeThrough(meter), response);
  };

  try {
    return await work({ fetch: boundedFetch, signal: ended });
  } catch (error) {
    throw ended.aborted ? ended.reason : error;
  } finally {
    clearTimeout(silence);
    clearTimeout(deadline);
    limits.abort();
  }
}

/** Runs `work` against a provider, with retries. It fails with a coded error, or with the signal's reason. */
export async function callProvider<Result>(
  endpoint: Endpoint,
  { signal, mayRetry }: { signal?: AbortSignal | undefined; mayRetry?: () => boolean },
  work: (connection: Connection) => Promise<Result>,
): Promise<Result> {
  const key = await endpoint.key();
  for (let tries = 1; ; tries++) {
    try {
      return await attempt(endpoint, signal, (connection) => work({ ...connection, key }));
    } catch (thrown) {
      signal?.throwIfAborted();
      const backoff = FIRST_DELAY_MS * 2 ** (tries - 1) * (1 + Math.random() / 4);
      const { error, retryInMs = Infinity } = classify(thrown, endpoint, key, backoff);
      if (tries === ATTEMPTS || retryInMs > MAX_WAIT_MS || mayRetry?.() === false) throw error;
      await sleep(retryInMs, undefined, { signal }).catch(() => signal?.throwIfAborted());
    }
  }
}
