import { existsSync, lstatSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { DeckhandError, messageOf } from '@shared/errors';
import { writeTextAtomically } from '@/platform/files/text-files';
import { readHead } from '@/platform/git/head';
import { briefWithoutFiles } from './briefing';
import { type Checkout, ensureProject } from './checkout';
import { briefingText } from './handoff-text';
import { requireProject } from './projects';
import { statement, writing } from './store';

const MARKER = '<!-- Written by `handoff render` and kept up to date until you delete it. Edits are lost. -->';

const contextFile = (root: string): string => join(root, '.handoff', 'context.md');

/** A repository could ship a link here, to make us overwrite a file elsewhere. */
function assertOurs(file: string): void {
  const [folder, existing] = [join(file, '..'), file].map((path) => lstatSync(path, { throwIfNoEntry: false }));
  const isFree = !existing || (existing.isFile() && readFileSync(file, 'utf8').startsWith(MARKER));
  if (!folder || (folder.isDirectory() && isFree)) return;
  throw new DeckhandError(
    'context_file_taken',
    `${file} is behind a link or was not written by Deckhand.`,
    'Move it away, then run `handoff render`.',
  );
}

async function write(projectId: number, root: string): Promise<void> {
  const { name, paused } = requireProject(projectId);
  const briefing = paused ? undefined : await briefWithoutFiles(projectId, root, await readHead(root));
  const body = briefing ? briefingText(briefing) : paused ? 'Memory is paused.' : 'No handoff yet.';
  assertOurs(contextFile(root));
  const ignoreFile = join(root, '.handoff', '.gitignore');
  if (!lstatSync(ignoreFile, { throwIfNoEntry: false })) writeTextAtomically(ignoreFile, '*\n');
  writeTextAtomically(contextFile(root), `${MARKER}\n# Memory of ${name}\n\n${body}\n`);
}

/** Writes the briefing into the checkout, for tools that read files but not MCP. Returns the file's path. */
export async function renderContextFile(checkout: Checkout): Promise<string> {
  const { id } = writing(() => ensureProject(checkout));
  await write(id, checkout.root);
  statement('REPLACE INTO context_files (root, project_id) VALUES (?, ?)').run(checkout.root, id);
  return contextFile(checkout.root);
}

/** Applies `change` to each rendered file that is still there. Returns a warning for each that failed. */
async function forEachRendered(projectId: number, change: (root: string) => unknown): Promise<string[]> {
  // A rendered file moves with its repository.
  const roots = statement<string>(
    `SELECT root FROM context_files WHERE project_id = @projectId
     UNION SELECT projects.root FROM projects JOIN context_files ON project_id = id WHERE id = @projectId`,
  ).pluck();
  const warnings: string[] = [];
  for (const root of roots.all({ projectId }).filter((folder) => existsSync(contextFile(folder)))) {
    try {
      await change(root);
    } catch (error) {
      warnings.push(`${contextFile(root)} could not be updated: ${messageOf(error)}`);
    }
  }
  return warnings;
}

export function refreshContextFiles(projectId: number): Promise<string[]> {
  return forEachRendered(projectId, (root) => write(projectId, root));
}

export function removeContextFiles(projectId: number): Promise<string[]> {
  return forEachRendered(projectId, (root) => {
    assertOurs(contextFile(root));
    rmSync(contextFile(root));
  });
}
