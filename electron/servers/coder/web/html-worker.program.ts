import { answerRequests } from '@/platform/processes/worker-thread';
import type { HtmlJob } from './html';
import { pageToMarkdown } from './markdown';
import { parseResultPage, plainText } from './result-pages';

answerRequests(async (job: HtmlJob) => {
  if (job.kind === 'page') return pageToMarkdown(job.html, job.url, job.wholePage);
  return job.kind === 'results' ? parseResultPage(job.engine, job.html) : job.fragments.map(plainText);
});
