import { createContext, Script } from 'node:vm';
import picomatch from 'picomatch';
import { DeckhandError, messageOf } from '@shared/errors';
import { lazy } from '@shared/lazy';
import { confine } from '@/platform/files/confine';
import { relativePosix } from '@/platform/files/paths';
import { composed } from '@/platform/files/spelling';
import { statIfPresent } from '../common/file-errors';

const MATCH_LIMIT_MS = 500;

export interface Glob {
  /** The folder that holds every match; empty for the root. */
  base: string;
  /** A pattern that the name of every match fits, if it is simple enough for ripgrep to read it alike. */
  name?: string;
  matches(path: string): boolean;
}

function invalidGlob(problem: string): DeckhandError {
  return new DeckhandError('invalid_glob', problem, 'Use a simple pattern such as src/**/*.ts.');
}

function compile(pattern: string, starCrossesFolders: boolean): (path: string) => boolean {
  // Parentheses, bars and quotes are plain characters in file names, such as those of route groups.
  const escaped = composed(pattern).replace(/\\.|[()|"]/g, (token) => (token.length > 1 ? token : `\\${token}`));
  try {
    const options = {
      dot: true,
      bash: starCrossesFolders,
      nonegate: true,
      strictBrackets: true,
      posix: true,
      flags: 's',
    };
    const regex = picomatch.makeRe(escaped, { ...options, windows: false, fastpaths: false });
    return (path) => regex.test(composed(path));
  } catch (error) {
    throw invalidGlob(`${pattern} is not a glob: ${messageOf(error)}`);
  }
}

/** Splits off the longest run of leading names that is an existing folder, as it is spelt. */
function splitBase(root: string, glob: string): { base: string; rest: string[] } {
  const rest = glob.split('/');
  const wild = rest.findIndex((name) => /[*?{]/.test(name));
  for (let count = wild < 0 ? rest.length : wild; count > 0; count -= 1) {
    const location = confine(root, rest.slice(0, count).join('/') || '/');
    if (statIfPresent(location)?.isDirectory()) return { base: relativePosix(root, location), rest: rest.slice(count) };
  }
  return { base: '', rest };
}

/**
 * A glob with no slash is tried on each file's name, and any other on its path from the root.
 * A folder stands for everything in it, and a leading `!` for everything else.
 */
export function parseGlob(root: string, glob: string, starCrossesFolders = false): Glob {
  if (glob.startsWith('!') && glob.length > 1) {
    const { matches } = parseGlob(root, glob.slice(1), starCrossesFolders);
    return { base: '', matches: (path) => !matches(path) };
  }
  const { base, rest } = splitBase(root, glob);
  const pattern = rest.join('/').replace(/(^|\/)$/, '$1**');
  if (rest.length === 1 && /^[^/*?[{\\]+$/.test(glob))
    return { base, matches: (path) => composed(`/${path}/`).includes(composed(`/${glob}/`)) };
  const test = compile(pattern, starCrossesFolders);
  const last = pattern.slice(pattern.lastIndexOf('/') + 1);
  const simpleName = /^[\w.*-]+$/.test(last) && !last.includes('**');
  if (!glob.includes('/') && rest.length > 0) {
    return {
      base,
      name: simpleName ? last : undefined,
      matches: (path) => test(path.slice(path.lastIndexOf('/') + 1)),
    };
  }
  const prefix = base && `${base}/`;
  return {
    base,
    name: simpleName && (!starCrossesFolders || !last.slice(1).includes('*')) ? last : undefined,
    matches: (path) => path.startsWith(prefix) && test(path.slice(prefix.length)),
  };
}

const timer = lazy(() => ({ script: new Script('work()'), context: createContext({}) }));

/** A glob with many stars can backtrack for minutes, and only a script's time-out can interrupt that. */
export function withGlobTimeLimit(work: () => void): void {
  const { script, context } = timer();
  context.work = work;
  try {
    script.runInContext(context, { timeout: MATCH_LIMIT_MS });
  } catch {
    throw invalidGlob('The glob has so many wildcards that it takes too long to match.');
  }
}
