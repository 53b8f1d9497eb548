import { lstatSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import picomatch from 'picomatch';
import type { ProjectConfig } from '@/platform/config/project-config';
import { composed } from '@/platform/files/spelling';
import { giveWay } from '@/platform/processes/give-way';
import { GENERATED_FOLDERS, listProject } from '@/platform/project-files';
import { isSecretFile } from '@/platform/secrets/secret-files';
import { byPath } from '@/platform/text/strings';
import { type ContentType, documentTypeOf, sourceTypeOf } from './content-types';
import { ECOSYSTEMS } from './languages';

const LOCK_FILES = ECOSYSTEMS.flatMap(({ lockFiles = {} }) => Object.keys(lockFiles));
const MACHINE_FILES = [...LOCK_FILES, '*.lock', '*-lock.{json,yaml}', '*.min.{js,css}', '*.map', '*.svg'];

export interface ListedFile {
  path: string;
  type: ContentType;
  size: number;
  stamp: string;
}

/** Changes whenever the file does. The change time catches tools that restore the modification time. */
export function stampOf(root: string, path: string): { size: number; stamp: string } | undefined {
  try {
    const stats = lstatSync(join(root, path));
    return stats.isFile() ? { size: stats.size, stamp: `${stats.size}:${stats.mtimeMs}:${stats.ctimeMs}` } : undefined;
  } catch {
    return undefined;
  }
}

/** The files worth indexing, sorted, and what could not be listed. */
export async function listIndexable(root: string, { include, exclude, output }: ProjectConfig) {
  const files: ListedFile[] = [];
  const unreadable: { path: string; reason: string }[] = [];
  function add(path: string, type: ContentType | undefined): void {
    const state = type && stampOf(root, path);
    if (state) files.push({ path, type, ...state });
    else if (type && path.includes('\uFFFD')) unreadable.push({ path, reason: 'its name is not UTF-8' });
  }

  const skipped = [...GENERATED_FOLDERS, ...MACHINE_FILES].map((glob) => `--glob=!${glob}`);
  const matches = picomatch(include.flatMap(withContents), { dot: true, ignore: exclude.flatMap(withContents) });
  const { paths, stderr, problems } = await listProject(root, { args: ['--files', ...skipped] });
  for (const path of paths) {
    await giveWay();
    if (!isSecretFile(path) && !path.startsWith(`${output}/`) && matches(composed(path))) add(path, sourceTypeOf(path));
  }
  // The documents are searchable even where git ignores them.
  if (lstatSync(join(root, output), { throwIfNoEntry: false })?.isDirectory()) {
    for (const name of readdirSync(join(root, output))) add(`${output}/${name}`, documentTypeOf(name));
  }
  for (const [, path = '', reason = ''] of stderr.matchAll(/^rg: (?:\.\/)?(.+?): (.+) \(os error \d+\)$/gm)) {
    unreadable.push({ path, reason });
  }
  unreadable.push(...problems.map((reason) => ({ path: 'tracked files that an ignore file names', reason })));
  return { files: files.sort(byPath), unreadable };
}

/** As in `.gitignore`, a folder's name stands for all that is in it, and a bare name applies at any depth. */
function withContents(pattern: string): string[] {
  const trimmed = composed(pattern).replace(/\/$/, '');
  const glob = trimmed.includes('/') ? trimmed.replace(/^\.?\//, '') : `**/${trimmed}`;
  return [glob, `${glob}/**`];
}
