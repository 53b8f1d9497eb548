import { DeckhandError } from '@shared/errors';
import type { Project } from '@shared/memory';
import { plural } from '@shared/plural';
import { listSessions } from '@/history/sessions/queries';
import { ensureProject } from '@/servers/memory/checkout';
import { eraseHandoff, purgeProject } from '@/servers/memory/erase';
import { placesOfCheckout, sessionsOfProject } from '@/servers/memory/project-sessions';
import { requireProject } from '@/servers/memory/projects';
import { memoryStats } from '@/servers/memory/stats';
import { writing } from '@/servers/memory/store';
import { requireHandoff } from '@/servers/memory/timeline';
import { confirm } from '../../terminal/prompt';
import { answer, checkoutOf, type CommonOptions, storedProject } from './common';
import { handoffView } from './views';

const declined = (): DeckhandError => new DeckhandError('declined', 'Nothing was erased.', 'Answer y to erase.');

/** There is no `--yes`: agents run commands too, but not at a terminal. */
export async function erase(id: number, options: CommonOptions): Promise<void> {
  const handoff = requireHandoff(id);
  if (!process.stdin.isTTY) {
    throw new DeckhandError(
      'CONFIRMATION_REQUIRED',
      'Only a person can erase a handoff, and there is no terminal to ask in.',
      `Run \`handoff erase ${id}\` yourself, in a terminal.`,
    );
  }
  console.error(`${handoffView(handoff)}\n`);
  if (!(await confirm(`Erase this handoff of ${requireProject(handoff.project_id).name} for good?`))) throw declined();
  answer(options, { id, warnings: await eraseHandoff(id) }, () => `Erased handoff #${id}.`);
}

/** A project that has only recorded sessions is not in memory yet. */
async function projectToPurge(options: CommonOptions): Promise<Project> {
  const checkout = await checkoutOf(options);
  const hasSessions = listSessions({ places: placesOfCheckout(checkout) }, 1).length > 0;
  return hasSessions ? writing(() => ensureProject(checkout)) : storedProject(options);
}

export async function purge(options: CommonOptions & { key?: string; yes?: boolean }): Promise<void> {
  const project = options.key === undefined ? await projectToPurge(options) : requireProject(options.key);
  const { handoffs } = memoryStats(project.id);
  const sessions = sessionsOfProject(project.id).length;
  const what = `${plural(handoffs, 'handoff')}${sessions > 0 ? ` and ${plural(sessions, 'session')}` : ''} of ${project.name} (${project.key})`;
  if (!options.yes && !(await confirm(`Erase ${what} for good?`))) throw declined();
  answer(options, { project, handoffs, warnings: await purgeProject(project.id) }, () => `Erased ${what}.`);
}
