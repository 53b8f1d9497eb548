import sniffEncoding from 'html-encoding-sniffer';
import iconv from 'iconv-lite';
import { DeckhandError, messageOf, systemCodeOf } from '@shared/errors';
import { timeoutOf } from '@/platform/processes/deadline';
import { WorkerPool } from '@/platform/processes/worker-pool';
import type { Download } from './download';
import type { HtmlWorker } from './html-worker.program';

const SMALLER_PAGE = 'Look for a smaller page, such as one chapter.';

// One page at a time, so that memory has a ceiling.
const worker = new WorkerPool<HtmlWorker>('html-worker', {
  heapMb: 512,
  timeLimit: { seconds: 20, late: timeoutOf('Reading the page', SMALLER_PAGE) },
});

/** Parses a stranger's HTML where it can be ended. */
export async function parseHtml<Parser extends keyof HtmlWorker>(
  signal: AbortSignal,
  parser: Parser,
  ...input: Parameters<HtmlWorker[Parser]>
): Promise<Awaited<ReturnType<HtmlWorker[Parser]>>> {
  try {
    return await worker.callUntil(signal, parser, ...input);
  } catch (error) {
    if (systemCodeOf(error) !== 'internal_error') throw error;
    throw new DeckhandError('page_too_complex', `The page could not be parsed: ${messageOf(error)}`, SMALLER_PAGE);
  }
}

export function textOf({ body, charset }: Download): string {
  const encoding = sniffEncoding(body, { transportLayerEncodingLabel: charset, defaultEncoding: 'UTF-8' });
  return iconv.decode(body, encoding);
}
