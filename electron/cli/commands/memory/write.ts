import { text as readAll } from 'node:stream/consumers';
import { DeckhandError } from '@shared/errors';
import { type Project } from '@shared/memory';
import { plural } from '@shared/plural';
import { readHead } from '@/platform/git/head';
import { ensureProject } from '@/servers/memory/checkout';
import { renderContextFile } from '@/servers/memory/context-file';
import { setPaused } from '@/servers/memory/pause';
import { restoreHandoff, saveHandoff } from '@/servers/memory/save';
import { writing } from '@/servers/memory/store';
import { answer, checkoutOf, type CommonOptions, storedProject } from './common';

interface SaveOptions extends CommonOptions {
  summary: string;
  next?: string;
  stack?: string;
  agent: string;
}

export async function save(options: SaveOptions): Promise<void> {
  const checkout = await checkoutOf(options);
  const given = [options.summary, options.next, options.stack];
  if (given.filter((value) => value === '-').length > 1) {
    throw new DeckhandError('invalid_arguments', 'Only one option can be read from stdin.', 'Pass the others as text.');
  }
  const piped = given.includes('-') ? await readAll(process.stdin) : '';
  const [summary = '', next_actions = '', stack] = given.map((value) => (value === '-' ? piped : value));
  const { projectId: _, ...saved } = await saveHandoff(checkout, {
    summary,
    next_actions,
    stack,
    agent: options.agent,
  });
  const masked = saved.redactions > 0 ? ` Masked ${plural(saved.redactions, 'secret')}.` : '';
  answer(
    options,
    saved,
    () => `Saved handoff #${saved.id} for ${(checkout.project ?? checkout.identity).name}.${masked}`,
  );
}

export async function restore(id: number, options: CommonOptions): Promise<void> {
  const [{ root, repository }, project] = [await checkoutOf(options), await storedProject(options)];
  const branch = repository ? (await readHead(root)).branch : null;
  const saved = await restoreHandoff(id, { projectId: project.id, branch });
  answer(options, saved, () => `Restored #${id} as handoff #${saved.id}${branch ? ` on ${saved.branch}` : ''}.`);
}

export async function pause(paused: boolean, options: CommonOptions): Promise<void> {
  const checkout = await checkoutOf(options);
  const project: Project = { ...writing(() => ensureProject(checkout)), paused };
  answer(options, { project, warnings: await setPaused(project.id, paused) }, () =>
    paused
      ? `Paused ${project.name}: agents neither read nor save, and no session is recorded, until \`handoff resume\`.`
      : `Resumed ${project.name}.`,
  );
}

export async function render(options: CommonOptions): Promise<void> {
  const file = await renderContextFile(await checkoutOf(options));
  answer(options, { file }, () => `Wrote ${file}. Each save updates it until you delete it.`);
}
