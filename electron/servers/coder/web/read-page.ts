import { DeckhandError } from '@shared/errors';
import { readSettings } from '@/platform/config/settings';
import { perCaller } from '../../host/per-caller';
import type { ToolContext } from '../../host/tool';
import { download, type Head } from './download';
import { parseHtml, textOf } from './html';

const KEPT_PAGES = 4;
const KEPT_MS = 10 * 60_000;
const TEXT_TYPES =
  /^(text\/|application\/(.*\+)?(json|xml|yaml|x-yaml|toml|javascript|typescript|x-sh)$|application\/octet-stream$|$)/;

export interface Page extends Head {
  title: string;
  text: string;
}

export interface PageRequest {
  url: URL;
  wholePage: boolean;
  seconds: number;
  /** Whether the reader is going on from an earlier reply, and so needs the very text that it began. */
  continuing: boolean;
}

const recentPages = perCaller(() => new Map<string, Page>());

function notText(url: URL, type: string): DeckhandError {
  return new DeckhandError(
    'unsupported_content',
    `${url} is ${type}, not text.`,
    'Look for an HTML or text version of it.',
  );
}

function check({ url, status, mediaType }: Head): void {
  if (status >= 300) {
    const action =
      status === 429 || status >= 500 ? 'Try again later.' : 'Check the URL, or find the page with web_search.';
    throw new DeckhandError('http_error', `${url} answered with status ${status}.`, action, { http_status: status });
  }
  if (!TEXT_TYPES.test(mediaType)) throw notText(url, mediaType);
}

async function fetchPage({ url, wholePage, seconds }: PageRequest, signal: AbortSignal): Promise<Page> {
  const accept = 'text/markdown, text/html;q=0.9, */*;q=0.5';
  const answer = await download(
    { url, seconds, accept, check, allowedOrigins: readSettings().web.allowedOrigins },
    signal,
  );
  const head = { url: answer.url, status: answer.status, mediaType: answer.mediaType };
  const text = textOf(answer);
  const isHtml = head.mediaType ? head.mediaType.includes('html') : /^\s*<(!doctype html|html)/i.test(text);
  if (isHtml) return { ...head, ...(await parseHtml(signal, 'pageToMarkdown', text, head.url.href, wholePage)) };
  if (text.slice(0, 8000).includes('\0')) throw notText(head.url, 'a binary file');
  return { ...head, title: '', text };
}

/** The text of a page. A first read is always fresh, since a dev server's pages change from edit to edit. */
export async function readPage(request: PageRequest, { session, signal }: ToolContext): Promise<Page> {
  const pages = recentPages(session);
  const key = `${request.wholePage} ${request.url}`;
  const known = request.continuing && pages.get(key);
  if (known) return known;

  const page = await fetchPage(request, signal);
  pages.delete(key);
  pages.set(key, page);
  for (const old of [...pages.keys()].slice(0, -KEPT_PAGES)) pages.delete(old);
  const kept = new WeakRef(page);
  setTimeout(() => pages.get(key) === kept.deref() && pages.delete(key), KEPT_MS).unref();
  return page;
}
