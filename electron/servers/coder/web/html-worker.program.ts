import { serveCalls } from '@/platform/processes/worker-pool';
import { pageToMarkdown } from './markdown';
import { parseResultPage, plainText } from './result-pages';

const parsers = { pageToMarkdown, parseResultPage, plainTexts: (fragments: string[]) => fragments.map(plainText) };

export type HtmlWorker = typeof parsers;

serveCalls(parsers);
