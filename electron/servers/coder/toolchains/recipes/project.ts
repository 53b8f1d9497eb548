import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { DeckhandError } from '@shared/errors';
import { lazy } from '@shared/lazy';
import { realLocation } from '@/platform/files/confine';
import { ancestors, isInside, relativePosix } from '@/platform/files/paths';
import { decodeText } from '@/platform/files/text-files';
import { findGitDirectory } from '@/platform/git/git-folder';
import { listedWorktrees } from '@/platform/git/worktrees';
import { isOtherWorktree } from '@/platform/project-files/other-worktrees';
import { enclosingProject } from '@/platform/project-files/project-roots';
import { jsonFault } from '@/platform/text/json-fault';
import { findProgram } from '../../commands/programs';
import { statIfPresent } from '../../common/file-errors';

const LOCKFILES = {
  'pnpm-lock.yaml': 'pnpm',
  'yarn.lock': 'yarn',
  'bun.lock': 'bun',
  'bun.lockb': 'bun',
  'package-lock.json': 'npm',
};
const SCRIPTS_FOLDER = process.platform === 'win32' ? 'Scripts' : 'bin';
const TOOL_FOLDERS = [join('node_modules', '.bin'), join('.venv', SCRIPTS_FOLDER), join('venv', SCRIPTS_FOLDER)];

interface Manifest {
  scripts?: Record<string, unknown>;
  dependencies?: object;
  devDependencies?: object;
  packageManager?: unknown;
  [key: string]: unknown;
}

/** One folder of a workspace, as the recipes look at it. Looking runs nothing. */
export class Project {
  /** With the project's own installed tools first on PATH. */
  readonly env: NodeJS.ProcessEnv;
  readonly entries = lazy(() => (statIfPresent(this.folder)?.isDirectory() ? readdirSync(this.folder) : []));

  constructor(
    readonly root: string,
    readonly folder: string,
    private readonly baseEnv: NodeJS.ProcessEnv,
  ) {
    // A workspace that is one package of a monorepo has its tools installed above its root.
    const folders = [...ancestors(folder)];
    const top = folders.findIndex((above) => existsSync(join(above, '.git')));
    const searched = folders.filter((above, index) => index <= top || isInside(root, above));
    const own = searched
      .flatMap((above) => TOOL_FOLDERS.map((tools) => join(above, tools)))
      .filter((tools) => existsSync(tools));
    this.env = { ...baseEnv, PATH: [...own, baseEnv.PATH].join(delimiter) };
  }

  get path(): string {
    return relativePosix(this.root, this.folder) || '.';
  }

  /** The other worktrees under this folder, as paths from it, for programs that look for files on their own. */
  get otherWorktrees(): string[] {
    const gitDirectory = findGitDirectory(enclosingProject(this.folder) ?? this.folder)?.gitDirectory;
    return (gitDirectory ? listedWorktrees(gitDirectory) : [])
      .filter((each) => each !== this.folder && isInside(this.folder, each) && isOtherWorktree(this.folder, each))
      .map((each) => relativePosix(this.folder, each));
  }

  get isRoot(): boolean {
    return this.folder === this.root;
  }

  at(folder: string): Project {
    return new Project(this.root, folder, this.baseEnv);
  }

  /** This folder, then each one above it up to the root. */
  readonly upwards = lazy((): Project[] =>
    [...ancestors(this.folder)].filter((folder) => isInside(this.root, folder)).map((folder) => this.at(folder)),
  );

  /** The name of the first entry that matches. */
  file(pattern: RegExp): string | undefined {
    return this.entries().find((name) => pattern.test(name));
  }

  /** Empty for a link out of the workspace. */
  text(name: string): string {
    const location = join(this.folder, name);
    const isOwn = statIfPresent(location)?.isFile() && isInside(this.root, realLocation(location));
    return isOwn ? decodeText(readFileSync(location)) : '';
  }

  /** The first of `names` whose text matches. */
  mentions(pattern: RegExp, ...names: string[]): string | undefined {
    return names.find((name) => pattern.test(this.text(name)));
  }

  readonly manifest = lazy((): Manifest => {
    const text = this.text('package.json');
    try {
      return JSON.parse(text || '{}') ?? {};
    } catch {
      const path = relativePosix(this.root, join(this.folder, 'package.json'));
      throw new DeckhandError('invalid_config', `${path} is not valid JSON: ${jsonFault(text)}.`, 'Correct the file.');
    }
  });

  script(name: string): string | undefined {
    const script = this.manifest().scripts?.[name];
    return typeof script === 'string' ? script : undefined;
  }

  dependsOn(name: string): string | undefined {
    const { dependencies, devDependencies } = this.manifest();
    return name in { ...dependencies, ...devDependencies } ? 'package.json' : undefined;
  }

  get packageManager(): string {
    const named = (project: Project): string | undefined =>
      /^(npm|pnpm|yarn|bun)@/.exec(String(project.manifest().packageManager))?.[1] ??
      Object.entries(LOCKFILES).find(([lockfile]) => project.entries().includes(lockfile))?.[1];
    return this.upwards().map(named).find(Boolean) ?? 'npm';
  }

  /** `./name` is the project's own script, such as a Maven wrapper. */
  program(name: string): string | undefined {
    return findProgram(name.startsWith('./') ? join(this.folder, name) : name, this.env);
  }
}
