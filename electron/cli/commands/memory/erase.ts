import { DeckhandError } from '@shared/errors';
import { plural } from '@shared/plural';
import { eraseHandoff, purgeProject } from '@/servers/memory/erase';
import { requireProject } from '@/servers/memory/projects';
import { memoryStats } from '@/servers/memory/stats';
import { requireHandoff } from '@/servers/memory/timeline';
import { confirm } from '../../terminal/prompt';
import { answer, type CommonOptions, storedProject } from './common';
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

export async function purge(options: CommonOptions & { key?: string; yes?: boolean }): Promise<void> {
  const project = options.key === undefined ? await storedProject(options) : requireProject(options.key);
  const { handoffs } = memoryStats(project.id);
  const what = `${plural(handoffs, 'handoff')} of ${project.name} (${project.key})`;
  if (!options.yes && !(await confirm(`Erase ${what} for good?`))) throw declined();
  answer(options, { project, handoffs, warnings: await purgeProject(project.id) }, () => `Erased ${what}.`);
}
