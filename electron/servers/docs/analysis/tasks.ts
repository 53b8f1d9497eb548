import { posix } from 'node:path';
import type { Commands, Purpose, Surroundings } from '@/code-index/language-kit/ecosystem';
import type { Declared, Manifest } from '@/code-index/language-kit/manifest';
import type { Place, TextFile } from '@/code-index/language-kit/text-file';
import { ecosystemNamed, ECOSYSTEMS } from '@/code-index/languages';
import type { Project } from './project';

/** A command that a developer runs in `folder`. */
export interface Task extends Place {
  command: string;
  folder: string;
  purpose: Purpose;
  /** What it runs in turn. */
  body?: string;
}

const PURPOSES: [Purpose, RegExp][] = [
  ['run', /^(dev|start|serve|run|watch)\b/],
  ['build', /^(build|compile|all)\b/],
  ['test', /^(tests?|e2e|spec|cover(age)?)\b/],
  ['check', /^(lint|fmt|format|check|typecheck)\b/],
  ['release', /^(deploy|release|publish)\b/],
];

/** Scripts that a package manager runs by itself. */
const HOOK = /^(pre|post)(-|install$|pack$|publish(Only)?$|version$)|^prepare$/;

const purposeOf = (name: string): Purpose => PURPOSES.find(([, pattern]) => pattern.test(name))?.[0] ?? 'other';

function surroundingsOf({ repository, manifests }: Project): Surroundings {
  return {
    manifests,
    matching: (path) => repository.matching(path),
    uses: (pattern) => manifests.some(({ dependencies }) => dependencies.some(({ name }) => pattern.test(name))),
  };
}

function standardTasks(path: string, folder: string, commands: Commands): Task[] {
  return Object.entries(commands).flatMap(([purpose, command]) =>
    command ? [{ path, line: 1, folder, command, purpose: purpose as Purpose }] : [],
  );
}

function commandsOf(project: Project, manifest: Manifest): Commands & { runScript?: string } {
  const has = (name: string) =>
    [manifest.folder, '.'].some((folder) => project.repository.has(posix.join(folder, name)));
  const around = { ...surroundingsOf(project), has, lockedBy: project.locks.get(manifest)?.tool };
  return ecosystemNamed(manifest.ecosystem)?.commands(manifest, around) ?? {};
}

function namedTasks(runner: string, folder: string, scripts: Declared[]): Task[] {
  return scripts.map(({ name, value, ...place }) => ({
    ...place,
    command: `${runner} ${name}`,
    folder,
    purpose: purposeOf(name),
    body: value,
  }));
}

const recipes = (runner: string, target: RegExp) => (file: TextFile) => {
  const declared = [...file.matches(target)].map(({ groups: [name = ''], ...place }) => ({
    name,
    value: '',
    ...place,
  }));
  return namedTasks(runner, '.', declared);
};

const MAKE_TARGET = /^([a-z][\w-]*)(?: [\w *+]*)?:(?![=:])/;
const TASK_FILES: [path: RegExp, runner: string, task: RegExp][] = [
  [/^(GNUmakefile|[Mm]akefile)$/, 'make', MAKE_TARGET],
  [/^[Jj]ustfile$/, 'just', MAKE_TARGET],
  ...ECOSYSTEMS.flatMap(({ taskFile }) => (taskFile ? [taskFile] : [])),
];

function manifestTasks(project: Project, manifest: Manifest): Task[] {
  const { folder, path, ecosystem } = manifest;
  const { runScript, ...commands } = commandsOf(project, manifest);
  const outer = project.manifests.find(
    (other) => other.ecosystem === ecosystem && other.folder === '.' && folder !== '.',
  );
  // The root of a workspace installs and builds its members.
  const ofRoot = Object.values(outer ? commandsOf(project, outer) : {});
  const scripts = manifest.scripts.filter(({ name }) => !HOOK.test(name));
  return [
    ...standardTasks(path, folder, commands).filter(({ command }) => !ofRoot.includes(command)),
    ...(runScript ? namedTasks(runScript, folder, scripts) : []),
  ];
}

function readTasks(project: Project): Task[] {
  const launchers = ECOSYSTEMS.flatMap((ecosystem) => ecosystem.launchers?.(surroundingsOf(project)) ?? []);
  const tasks = [
    ...project.manifests.flatMap((manifest) => manifestTasks(project, manifest)),
    ...launchers.flatMap(({ path, folder, commands }) => standardTasks(path, folder, commands)),
    ...TASK_FILES.flatMap(([name, runner, task]) => project.repository.parseAll(name, recipes(runner, task))),
  ];
  return tasks.filter(
    (task, index) =>
      tasks.findIndex(({ command, folder }) => command === task.command && folder === task.folder) === index,
  );
}

const tasksOf = new WeakMap<Project, Task[]>();

/** The standard commands of each toolchain, and the scripts and targets that the project defines. */
export function findTasks(project: Project): Task[] {
  const tasks = tasksOf.get(project) ?? readTasks(project);
  tasksOf.set(project, tasks);
  return tasks;
}
