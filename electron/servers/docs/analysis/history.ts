import { messageOf } from '@shared/errors';
import { append } from '@shared/groups';
import { maskSecrets } from '@shared/mask-secrets';
import { queryGit } from '@/platform/git/read-only-git';

/** A count, not a period, so that the result does not depend on today's date. */
const RECENT_COMMITS = 300;
/** A commit that touches more files is an import or a reformat, and says nothing about any one of them. */
const SWEEPING_COMMIT_FILES = 50;

export interface Commit {
  hash: string;
  date: string;
  author: string;
  subject: string;
  paths: string[];
}

export interface History {
  /** Newest first, without merges and without commits that only touch the generated documents. */
  commits: Commit[];
  /** Why there are no commits. */
  missing?: string;
}

export async function readHistory(root: string, output: string, { full = false } = {}): Promise<History> {
  const format = [
    '--name-only',
    '--relative',
    '--no-renames',
    '--no-merges',
    '-z',
    '--format=%x01%H%x02%as%x02%aN%x02%s%x02',
  ];
  const limit = full ? [] : [`--max-count=${RECENT_COMMITS}`];
  let log: string | undefined;
  try {
    log = await queryGit(root, [
      'log',
      ...format,
      ...limit,
      '--full-history',
      '--',
      '.',
      `:(exclude,literal)${output}`,
    ]);
  } catch (error) {
    return { commits: [], missing: messageOf(error) };
  }
  if (!log) return { commits: [], missing: 'this folder has no git commits' };
  const commits = log
    .split('\x01')
    .slice(1)
    .map((record): Commit => {
      const [hash = '', date = '', author = '', subject = '', names = ''] = record.split('\x02');
      const paths = names.replace(/^\0\n/, '').split('\0').filter(Boolean);
      return { hash, date, author, subject: maskSecrets(subject).text, paths };
    });
  return { commits };
}

/** The commits that changed each path. */
export function commitsByPath({ commits }: History): Map<string, Commit[]> {
  const byPath = new Map<string, Commit[]>();
  for (const commit of commits) {
    if (commit.paths.length > SWEEPING_COMMIT_FILES) continue;
    for (const path of commit.paths) append(byPath, path, commit);
  }
  return byPath;
}

export const isByPerson = ({ author }: Commit): boolean => !author.endsWith('[bot]');
