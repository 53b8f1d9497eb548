import { existsSync } from 'node:fs';
import { join } from 'node:path';
import * as z from 'zod';
import { GENERATED_FOLDERS, listProject, type Scan, scanProject, type ScanRun } from '@/platform/project-files';
import { enclosingProject } from '@/platform/project-files/project-roots';
import type { Glob } from './glob';

export const SCAN_TIME_LIMIT_MS = 15_000;

/** These names often hold source, so they are skipped only in a folder that has no ignore rules to ask. */
const OUTPUT_FOLDERS = ['dist', 'build', 'out', 'target', 'coverage', 'venv'];

export const globField = z.string().min(1).max(1000);

export const scanFields = {
  include_generated: z
    .boolean()
    .default(false)
    .describe('Also look in git-ignored files and in folders such as node_modules'),
  include_dot_dirs: z.boolean().default(false).describe('Also look in folders whose name starts with a dot'),
};

interface Scope {
  include_generated: boolean;
  include_dot_dirs: boolean;
}

function skippedFolders({ include_generated, include_dot_dirs }: Scope, hasIgnoreRules: boolean): string[] {
  const skipped = include_dot_dirs ? [] : ['.*'];
  return include_generated ? skipped : [...skipped, ...GENERATED_FOLDERS, ...(hasIgnoreRules ? [] : OUTPUT_FOLDERS)];
}

interface Search {
  scope: Scope;
  glob?: Glob | undefined;
  /** What ripgrep is to do. */
  args: string[];
  signal: AbortSignal;
}

/** Names go in as a file type, since a glob argument would overrule the ignore files. */
function scanOf(root: string, { scope, glob, args, signal }: Search): Scan {
  const inRepository = enclosingProject(root) !== undefined;
  const hasOwnRules = !inRepository && existsSync(join(root, '.gitignore'));
  const filters = [
    ...skippedFolders(scope, inRepository || hasOwnRules).map((folder) => `--glob=!${folder}/`),
    // Outside a repository, ripgrep reads no ignore file above the folder that it is given.
    ...(hasOwnRules && !scope.include_generated ? ['--ignore-file=.gitignore'] : []),
    ...(glob?.name ? [`--type-add=wanted:${glob.name}`, '--type=wanted'] : []),
  ];
  const [ignored, ending] = [scope.include_generated, glob?.name?.split('*').at(-1)];
  return { args: [...args, ...filters], folder: glob?.base, ending, ignored, timeoutMs: SCAN_TIME_LIMIT_MS, signal };
}

const UNLISTED = 'Tracked files that an ignore file names may be missing, because';

function withProblems<Run extends ScanRun>(run: Run): Run {
  return { ...run, stderr: run.stderr + run.problems.map((problem) => `\n${UNLISTED} ${problem}`).join('') };
}

/** Runs a ripgrep search over the files in scope. Output comes in pieces, and files in any order. */
export async function searchFiles(root: string, search: Search, onOutput: (text: string) => void): Promise<ScanRun> {
  return withProblems(await scanProject(root, scanOf(root, search), onOutput));
}

/** The paths in scope that `--files` or `--files-with-matches` lists, in any order. */
export async function listFiles(root: string, search: Search): Promise<ScanRun & { paths: string[] }> {
  return withProblems(await listProject(root, scanOf(root, search)));
}

/** For an empty answer, which could otherwise be taken for proof that there is nothing. */
export function emptyHint(
  { include_generated, include_dot_dirs }: Scope,
  pattern = '',
  glob?: Glob,
): string | undefined {
  if (!glob?.base && /^\w[\w.-]*\//.test(pattern))
    return `A glob starts at the root. For any depth, use **/${pattern}.`;
  if (/\w\\[\w*]/.test(pattern)) return 'Separate folders with /, since a backslash escapes the next character.';
  const options = [!include_generated && 'include_generated', !include_dot_dirs && 'include_dot_dirs'].filter(Boolean);
  return options.length > 0 ? `Some folders were skipped. To look there too, pass ${options.join(' or ')}.` : undefined;
}

/** The paths that ripgrep could not read, from its stderr. */
export function scanErrors(stderr: string): { error_code: string; message: string }[] {
  const lines = stderr.split('\n').filter((line) => /\(os error|PCRE2/.test(line) || line.startsWith(UNLISTED));
  return lines.slice(0, 20).map((line) => ({ error_code: 'io_error', message: line.replace(/^rg: /, '') }));
}

export const dotted = (extension: string): string => `.${extension.replace(/^\*?\./, '')}`;
