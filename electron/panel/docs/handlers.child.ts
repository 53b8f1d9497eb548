import { join } from 'node:path';
import type { Handlers } from '@shared/contract/channel';
import type { docsChannels } from '@shared/contract/docs';
import { requireWorkspace } from '@/platform/config/workspaces';
import { confine } from '@/platform/files/confine';
import { WorkerPool } from '@/platform/processes/worker-pool';
import { recentJobs } from '@/servers/host/jobs/job-store';
import { waitUntil } from '@/servers/host/wait-until';
import { followFiles } from '../children/shown-files.child';
import type { DocsThread } from './docs-thread.program';

const RECENT_JOBS = 20;
const EVENT_WAIT_MS = 500;
const IDLE_MS = 120_000;

// Drafting a document and searching both start with the index, and can take seconds while it is built.
const indexed = new WorkerPool<DocsThread>('docs-thread', { idleMs: IDLE_MS });
const plain = new WorkerPool<DocsThread>('docs-thread', { idleMs: IDLE_MS });

/** The renderer may name any folder, and may read only workspaces. */
const workspaceRoot = (root: string): string => requireWorkspace(root).root;

async function followOutput(root: string, file = ''): Promise<string> {
  const { path, relative } = (await import('@/servers/docs/output/output-folder')).outputFolder(root);
  followFiles(path, join(path, file));
  return relative;
}

export const docsHandlers: Handlers<typeof docsChannels> = {
  async 'docs.list'(input) {
    const root = workspaceRoot(input.root);
    const folder = await followOutput(root);
    const pages = (await import('@/servers/docs/pages')).listPages(root);
    return {
      folder,
      documents: pages.map(({ file, title, description, version }) => ({
        file,
        title,
        purpose: description,
        isSaved: version !== '',
      })),
      job: recentJobs(root, RECENT_JOBS).find(({ target }) => ['docs', 'full-project'].includes(target)) ?? null,
    };
  },
  async 'docs.read'(input) {
    const root = workspaceRoot(input.root);
    const text = await indexed.call('docs.read', { ...input, root });
    await followOutput(root, input.file);
    return text;
  },
  'docs.search': async (input) => indexed.call('docs.search', { ...input, root: workspaceRoot(input.root) }),
  async 'docs.excerpt'(input) {
    const root = workspaceRoot(input.root);
    followFiles(confine(root, input.path));
    return plain.call('docs.excerpt', { ...input, root });
  },
  async 'questions.model'(input) {
    const { openModel } = await import('@/models/language/open-model');
    return (await openModel(workspaceRoot(input.root))).label;
  },
  async 'questions.events'({ sessionId, after, ...input }) {
    const root = workspaceRoot(input.root);
    const { eventsAfter, requireSession } = await import('@/servers/docs/questions/question-jobs');
    // A browser has few connections to one host, so none is held for long.
    const until = Date.now() + EVENT_WAIT_MS;
    return waitUntil(
      () => eventsAfter(requireSession(root, sessionId), after),
      (events) => events.length > 0 || Date.now() > until,
      new AbortController().signal,
    );
  },
};
