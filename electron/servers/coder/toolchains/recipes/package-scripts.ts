import { readdirSync } from 'node:fs';
import { join, posix } from 'node:path';
import { statIfPresent } from '../../common/file-errors';
import type { Project } from './project';
import { asOperand, when } from './recipe';

export const runScript = (project: Project, name: string, args: string[] = []): string[] => {
  const manager = project.packageManager;
  return [manager, 'run', name, ...when(manager === 'npm' && args.length > 0, '--'), ...args];
};

/** The last command of the test script, which is the one that further arguments reach. */
const testScript = (project: Project): string =>
  project
    .script('test')
    ?.split(/&&|[;|]/)
    .at(-1) ?? '';
export const runs = (project: Project, tool: string): boolean => testScript(project).split(/[\s/]/).includes(tool);
/** Through the test script where it calls the tool, since the script may choose a config or build first. */
export const viaTestScript = (project: Project, tool: string, args: string[]): string[] =>
  runs(project, tool) ? runScript(project, 'test', args) : [tool, ...args];
/** Whether the script gives the tool words that are no options, which may choose the tests. */
export const passesOperands = (project: Project, tool: string): boolean =>
  new RegExp(`\\b${tool}\\b.*\\s[^\\s-]`).test(testScript(project));
export const usesRunner = (tool: string) => (project: Project) =>
  runs(project, tool)
    ? 'package.json'
    : !/\b(vitest|jest|mocha|node)\b/.test(testScript(project)) &&
      (project.file(new RegExp(`^${tool}\\.config\\.`)) ?? project.dependsOn(tool));

const NODE_OPTION_WITH_VALUE =
  /^(-r|--(import|require|loader|experimental-loader|conditions|env-file|test-(?!only|force-exit|update)[\w-]+))$/;
/** Node's own rule for what in a folder is a test. */
const NODE_TEST_FILE = /((^|\/)test(\/.*|-[^/]*)?|[._-]test)(?<!\.d)\.[cm]?[jt]s$/;

function nodeTestsUnder(folder: string, path: string, otherWorktrees: string[]): string[] {
  return readdirSync(join(folder, path), { withFileTypes: true }).flatMap((entry) => {
    const found = posix.join(path, entry.name);
    if (entry.name.startsWith('.') || entry.name === 'node_modules' || otherWorktrees.includes(found)) return [];
    if (entry.isDirectory()) return nodeTestsUnder(folder, found, otherWorktrees);
    return NODE_TEST_FILE.test(found) ? [asOperand(found)] : [];
  });
}

/** Node 20 takes a folder and no glob, and later versions the reverse. */
function nodeTestFiles({ folder, otherWorktrees }: Project, path: string): string[] {
  if (!statIfPresent(join(folder, path))?.isDirectory()) return [path];
  const files = nodeTestsUnder(folder, path, otherWorktrees);
  return files.length > 0 ? files : [path];
}

/** Node cannot be told to leave a folder out, so beside other worktrees it is given the files that it would find. */
function ownNodeTests({ folder, otherWorktrees }: Project): string[] {
  if (otherWorktrees.length === 0) return [];
  return nodeTestsUnder(folder, '.', otherWorktrees).filter(
    (file) => file.endsWith('js') || Reflect.get(process.features, 'typescript'),
  );
}

/** Node reads no option after a file's name, so the test script is taken apart to add some. */
export function nodeTestCommand(project: Project, options: string[], path?: string): string[] {
  const chooseFiles = (): string[] => (path ? nodeTestFiles(project, path) : ownNodeTests(project));
  if (!runs(project, '--test')) return ['node', '--test', ...options, ...chooseFiles()];
  const [script, last] = [project.script('test') ?? '', testScript(project)];
  const words: string[] = last.match(/(?:"[^"]*"|'[^']*'|\S)+/g) ?? [];
  const first = words.indexOf('--test');
  const isKept = (word: string, at: number) =>
    at < first || word.startsWith('-') || NODE_OPTION_WITH_VALUE.test(words[at - 1] ?? '');
  const [kept, own] = [words.filter(isKept), path ? [] : words.filter((word, at) => !isKept(word, at))];
  const files = own.length > 0 ? [] : chooseFiles();
  if (!path && options.length === 0) return runScript(project, 'test', files);
  if (process.platform === 'win32') {
    const unquoted = (word: string): string => word.replace(/['"]/g, '');
    return [...kept.map(unquoted), ...options, ...files, ...own.map(unquoted)];
  }
  // The shell expands the script's globs, sets its variables and runs the commands before this one.
  const line = [script.slice(0, -last.length), ...kept, '"$@"', ...own].join(' ').trim();
  return ['sh', '-c', line, 'sh', ...options, ...files];
}
