import sniffEncoding from 'html-encoding-sniffer';
import iconv from 'iconv-lite';
import { DeckhandError, messageOf, systemCodeOf } from '@shared/errors';
import { boundedWorker } from '@/platform/processes/bounded-worker';
import type { Download } from './download';
import type { Hit, KeylessEngine } from './result-pages';

export type HtmlJob =
  | { kind: 'page'; html: string; url: string; wholePage: boolean }
  | { kind: 'results'; html: string; engine: KeylessEngine }
  | { kind: 'fragments'; fragments: string[] };

interface Answers {
  page: { title: string; text: string };
  results: Hit[] | undefined;
  fragments: string[];
}

const SMALLER_PAGE = 'Look for a smaller page, such as one chapter.';
const ask = boundedWorker<HtmlJob, unknown>('html-worker', 'Reading the page', SMALLER_PAGE);

export async function parseHtml<Job extends HtmlJob>(job: Job, signal: AbortSignal): Promise<Answers[Job['kind']]> {
  try {
    return (await ask(job, signal)) as Answers[Job['kind']];
  } catch (error) {
    if (systemCodeOf(error) !== 'internal_error') throw error;
    throw new DeckhandError('page_too_complex', `The page could not be parsed: ${messageOf(error)}`, SMALLER_PAGE);
  }
}

export function textOf({ body, charset }: Download): string {
  const encoding = sniffEncoding(body, { transportLayerEncodingLabel: charset, defaultEncoding: 'UTF-8' });
  return iconv.decode(body, encoding);
}
