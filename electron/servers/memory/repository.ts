import { existsSync, readFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { pathOfFileUrl } from '@/platform/files/paths';
import { queryGit } from '@/platform/git/read-only-git';
import { type Repository, repositoryAt } from '@/platform/git/repository';

export interface Lineage {
  /** A repository, the local one it was cloned from, and so on. */
  repositories: Repository[];
  /** `git:host/path` of the network remote that they lead to. */
  remoteKey: string | undefined;
}

const MAX_LOCAL_CLONES = 5;

/** `host/path` of a network remote, the same for its SSH and HTTPS forms; undefined for a local one. */
export function normalizeRemote(remote: string): string | undefined {
  const match =
    /^(?!file:)[a-z][a-z\d+.-]*:\/\/(?:[^/]*@)?(\[[^\]]+\]|[^/:]+)(?::\d*)?\/([^?#]+)/i.exec(remote) ??
    /^(?:[^/\\@]+@)?([^/\\:]{2,}):(?!\/\/)(.+)$/.exec(remote);
  if (!match) return undefined;
  const [, host, path = ''] = match;
  return `${host}/${path.replace(/^\/+|\/+$/g, '').replace(/\.git$/i, '')}`.toLowerCase();
}

/** Names the git directory, since our git calls do not otherwise look into a bare one. */
const queryRepository = ({ folder, gitDirectory }: Repository, ...query: string[]) =>
  queryGit(folder, [`--git-dir=${gitDirectory}`, ...query]);

const origins = new Map<string, { config: string; origin: string | undefined }>();

/**
 * The first URL, which git fetches from; any others are mirrors to push to.
 * Starting git is most of a call's time, so it is only asked about a config that has changed or includes another.
 */
async function writtenOrigin(repository: Repository): Promise<string | undefined> {
  const file = join(repository.gitDirectory, 'config');
  const config = existsSync(file) ? readFileSync(file, 'utf8') : '';
  const known = origins.get(file);
  if (known?.config === config && !/\[include/i.test(config)) return known.origin;
  const urls = await queryRepository(
    repository,
    'config',
    '--file',
    file,
    '--includes',
    '--get-all',
    'remote.origin.url',
  );
  const origin = urls?.split('\n', 1)[0];
  origins.set(file, { config, origin });
  return origin;
}

/** A short form such as `gh:owner/name` is spelt out by `insteadOf`. A full URL is not: that may lead to a mirror. */
async function originOf(repository: Repository): Promise<string | undefined> {
  const origin = await writtenOrigin(repository);
  if (!/^[\w+-]+:(?![/\\])/.test(origin ?? '')) return origin;
  return (await queryRepository(repository, 'remote', 'get-url', 'origin')) ?? origin;
}

/** The commit that a clone started at and where it came from, until its reflog expires. */
function cloning({ gitDirectory }: Repository): { commit?: string; source?: string } {
  const log = join(gitDirectory, 'logs', 'HEAD');
  const entry = existsSync(log)
    ? /^0+ (?<commit>[\da-f]+) .*\tclone: from (?<source>.+)/.exec(readFileSync(log, 'utf8'))
    : null;
  return entry?.groups ?? {};
}

/** The folder that a clone without an `origin` came from. */
function clonedFrom(clone: Repository): string | undefined {
  const { source } = cloning(clone);
  return source && !normalizeRemote(source) ? source : undefined;
}

async function sharesHistory(clone: Repository, source: Repository): Promise<boolean> {
  const hasAny = async (commits: string[]): Promise<boolean> =>
    Boolean(await queryRepository(source, 'rev-list', '--no-walk', '--ignore-missing', ...commits, '--'));
  const { commit } = cloning(clone);
  if (commit && (await hasAny([commit]))) return true;
  // This walks the whole history, which takes a second in a large repository.
  const first = (await queryRepository(clone, 'rev-list', '--max-parents=0', 'HEAD', '--'))?.split('\n');
  return !first || hasAny(first);
}

async function localSource(clone: Repository, origin: string): Promise<Repository | undefined> {
  const path = pathOfFileUrl(origin) ?? resolve(clone.folder, origin);
  const source = repositoryAt(path) ?? repositoryAt(`${path}.git`);
  // Another repository may have taken the source's place since.
  return source && (await sharesHistory(clone, source)) ? source : undefined;
}

export async function traceLineage(start: Repository | undefined): Promise<Lineage> {
  const repositories: Repository[] = [];
  for (let current = start; current && repositories.length < MAX_LOCAL_CLONES;) {
    repositories.push(current);
    const origin = (await originOf(current)) ?? clonedFrom(current);
    const remote = normalizeRemote(origin ?? '');
    if (remote) return { repositories, remoteKey: `git:${remote}` };
    current = origin ? await localSource(current, origin) : undefined;
  }
  return { repositories, remoteKey: undefined };
}
