import { DeckhandError } from '@shared/errors';
import { type TimelineEntry, type TimelineFilter } from '@shared/memory';
import { plural } from '@shared/plural';
import { dataPath } from '@/platform/files/paths';
import { NO_HEAD, readHead } from '@/platform/git/head';
import { brief } from '@/servers/memory/briefing';
import { listProjects } from '@/servers/memory/projects';
import { memoryStats } from '@/servers/memory/stats';
import { newestHandoff } from '@/servers/memory/store';
import { handoffBefore, requireHandoff, timeline } from '@/servers/memory/timeline';
import { table } from '../../terminal/table';
import { answer, checkoutOf, type CommonOptions, NOTHING_SAVED } from './common';
import { briefingView, diffView, handoffView, logView, projectsView, statsView } from './views';

type ListOptions = CommonOptions & Omit<TimelineFilter, 'projectId'> & { limit: number; cursor?: string };

/** No project has this id, so a folder with nothing stored reads as an empty project. */
const NO_PROJECT = 0;

async function projectOf(options: CommonOptions) {
  const { project, identity, ...checkout } = await checkoutOf(options);
  return { ...checkout, id: project?.id ?? NO_PROJECT, project: project ?? { ...identity, paused: false } };
}

export async function show(handoffId: number | undefined, options: CommonOptions): Promise<void> {
  const { id, project, root, repository } = await projectOf(options);
  if (handoffId !== undefined) {
    const handoff = requireHandoff(handoffId, id);
    return answer(options, { project, handoff }, () => handoffView(handoff));
  }
  const briefing = await brief(id, root, repository ? await readHead(root) : NO_HEAD);
  answer(options, { project, handoff: null, ...briefing }, () =>
    [
      `${project.name}${project.paused ? ' (paused)' : ''}`,
      ...(briefing ? [briefingView(briefing), ...briefing.notes] : [NOTHING_SAVED]),
    ].join('\n\n'),
  );
}

async function listHandoffs(options: ListOptions, view: (entries: TimelineEntry[]) => string): Promise<void> {
  const { id, project } = await projectOf(options);
  const page = timeline({ ...options, projectId: id }, options);
  answer(options, { project, ...page }, () => {
    if (page.handoffs.length === 0) return newestHandoff(id) ? 'No handoff matches.' : NOTHING_SAVED;
    return view(page.handoffs) + (page.next_cursor ? `\n\nFor older ones, add --cursor ${page.next_cursor}` : '');
  });
}

export function log(options: ListOptions & { by: 'agent' | 'branch' }): Promise<void> {
  return listHandoffs(options, (entries) => logView(entries, options.by));
}

export function history(options: ListOptions): Promise<void> {
  return listHandoffs(options, (entries) => entries.map(handoffView).join('\n\n'));
}

export async function diff(
  oldId: number | undefined,
  newId: number | undefined,
  options: CommonOptions,
): Promise<void> {
  const { id, project } = await projectOf(options);
  const after = newId === undefined ? newestHandoff(id) : requireHandoff(newId, id);
  const before = oldId === undefined ? after && handoffBefore(after) : requireHandoff(oldId, id);
  if (!before || !after) {
    throw new DeckhandError(
      'nothing_to_compare',
      `${project.name} has fewer than two handoffs.`,
      'Save another first.',
    );
  }
  const changes = (await import('@shared/handoff-diff')).diffHandoffs(before, after);
  answer(options, { project, old: before, new: after, changes }, () => diffView(before, after, changes));
}

export async function stats(options: CommonOptions): Promise<void> {
  const { id, project } = await projectOf(options);
  const result = memoryStats(id);
  answer(options, { project, ...result }, () => `${project.name}: ${statsView(result)}`);
}

export function list(options: CommonOptions): void {
  const projects = listProjects();
  answer(options, { projects }, () => (projects.length > 0 ? projectsView(projects) : NOTHING_SAVED));
}

export async function where(options: CommonOptions): Promise<void> {
  const { id, project, root, repository, remoteKey } = await projectOf(options);
  const keyed_by = remoteKey ? 'remote' : repository ? 'repository' : 'path';
  const reasons = {
    remote: 'its origin remote, so all clones and worktrees share it',
    repository: 'the git repository itself: memory follows its moves, worktrees and clones, and a remote added later',
    path: 'its path, as it is no git repository: memory stays behind if the folder moves',
  };
  const { handoffs } = memoryStats(id);
  const database = dataPath('memory.db');
  answer(options, { project, root, keyed_by, handoffs, database }, () =>
    table([
      ['Project', project.name],
      ['Folder', root],
      ['Key', project.key],
      ['Known by', reasons[keyed_by]],
      ['Memory', plural(handoffs, 'handoff') + (project.paused ? ', paused' : '')],
      ['Database', database],
    ]),
  );
}
