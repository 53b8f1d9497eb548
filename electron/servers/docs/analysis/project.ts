import { basename, posix } from 'node:path';
import type { JobProgress } from '@shared/jobs';
import { maskSecrets } from '@shared/mask-secrets';
import type { Manifest } from '@/code-index/language-kit/manifest';
import { type ProjectConfig, readProjectConfig } from '@/platform/config/project-config';
import { type Delivery, readDelivery } from './delivery';
import { type Commit, commitsByPath, type History, readHistory } from './history';
import { findLocks, type Lock } from './locks';
import { readManifests } from './manifests';
import { MaskedFiles } from './masked-files';
import { findModules, type Module } from './modules';
import { type Passage, readProse } from './prose';
import type { RepositoryFiles } from './repository-files';
import { loadSourceFiles, type SourceFile } from './source-files';

/** Everything that static analysis knows about a repository, with its secrets masked. */
export interface Project {
  name: string;
  config: ProjectConfig;
  repository: RepositoryFiles;
  /** Every file, most important first. */
  files: SourceFile[];
  /** The project's own code, without tests, examples and tooling; most important first. */
  product: SourceFile[];
  modules: Module[];
  manifests: Manifest[];
  /** The lock file of each manifest that has one. */
  locks: Map<Manifest, Lock>;
  delivery: Delivery;
  history: History;
  commitsOf: Map<string, Commit[]>;
  readme: Passage[];
}

export const README = /(^|\/)readme(\.(md|markdown|mdx|rst|txt))?$/i;

export interface AnalysisOptions {
  fullHistory?: boolean;
  noCache?: boolean;
  onProgress?: (progress: JobProgress) => void;
}

export async function analyseProject(root: string, options: AnalysisOptions = {}): Promise<Project> {
  const config = readProjectConfig(root);
  const [history, { files, problems }] = await Promise.all([
    readHistory(root, config.output, { full: options.fullHistory }),
    loadSourceFiles(root, { force: options.noCache, onProgress: options.onProgress }),
  ]);
  const repository = new MaskedFiles(root, files.map(({ path }) => path).toSorted());
  repository.problems.push(...problems);
  const manifests = readManifests(repository);
  const product = files.filter(({ role, language }) => role === 'product' && language);
  const readme = repository.matching(README).find((path) => !path.includes('/'));
  const declaredName = manifests
    .find(({ folder, name }) => folder === '.' && name)
    ?.name?.replace(/\/v\d+$/, '')
    .replace(/^[\w-]+(\.[\w-]+)+\/(.*\/)?/, '');
  return {
    name: maskSecrets(config.project.name ?? declaredName ?? basename(root)).text,
    config,
    repository,
    files,
    product,
    modules: findModules(
      product,
      manifests.map(({ folder }) => folder),
    ),
    manifests,
    locks: await findLocks(root, repository, manifests),
    delivery: readDelivery(repository),
    history,
    commitsOf: commitsByPath(history),
    readme: (readme && repository.parse(readme, readProse)) || [],
  };
}

/** Each finding of one kind in `files`, with its path. */
export function findingsIn<Finding extends { line: number }>(
  files: SourceFile[],
  pick: (file: SourceFile) => Finding[] | undefined,
): (Finding & { path: string })[] {
  return files.flatMap((file) => pick(file)?.map((finding) => ({ ...finding, path: file.path })) ?? []);
}

/** The files that the team maintains, product code first. */
export function ownFiles({ files }: Project): SourceFile[] {
  return (['product', 'tooling', 'test'] as const).flatMap((role) => files.filter((file) => file.role === role));
}

export const folderOf = ({ path }: { path: string }): string => posix.dirname(path);
