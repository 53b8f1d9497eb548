import { Readable } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import { plural } from '@shared/plural';
import { listProjects } from '@/servers/memory/projects';
import { exportText, exportToFile } from '@/servers/memory/transfer/export';
import type { ImportOptions } from '@/servers/memory/transfer/import';
import { standardOutput } from '../../terminal/output';
import { absolute, answer, type CommonOptions, storedProject } from './common';

export async function exportMemory(options: CommonOptions & { all?: boolean; output?: string }): Promise<void> {
  const onlyId = options.all ? undefined : (await storedProject(options)).id;
  const projects = listProjects().filter(({ id }) => id === (onlyId ?? id));
  if (!options.output || options.output === '-') return pipeline(Readable.from(exportText(projects)), standardOutput());
  const file = absolute(options.output);
  exportToFile(projects, file);
  const handoffs = projects.reduce((sum, project) => sum + project.handoffs, 0);
  answer(options, { file, handoffs }, () => `Exported ${plural(handoffs, 'handoff')} to ${file}.`);
}

export async function importFile(file: string, options: CommonOptions & ImportOptions): Promise<void> {
  const { importMemory } = await import('@/servers/memory/transfer/import');
  const { path, dryRun, restoreErased } = options;
  const result = await importMemory(absolute(file), { dryRun, restoreErased, path: path && absolute(path) });
  const { imported, duplicates, erased, projects, problems } = result;
  if (!options.json) for (const { at, message } of problems) console.error(`Left out ${at}: ${message}`);
  const sentences = [
    `${dryRun ? 'Would import' : 'Imported'} ${plural(imported, 'handoff')} into ${plural(projects.length, 'project')}.`,
    duplicates > 0 && `Skipped ${duplicates.toLocaleString()} already known.`,
    problems.length > 0 && `Left out ${plural(problems.length, 'bad record')}.`,
    erased > 0 && `Left out ${erased.toLocaleString()} erased here; --restore-erased brings erased handoffs back.`,
  ];
  answer(options, result, () => sentences.filter(Boolean).join(' '));
  if (problems.length > 0) process.exitCode = 1;
}
