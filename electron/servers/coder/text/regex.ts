import { DeckhandError, messageOf } from '@shared/errors';
import { WorkerPool } from '@/platform/processes/worker-pool';
import { excerpt } from '@/platform/text/excerpt';
import type { RegexJob, RegexMatch, RegexWorker } from './regex-worker.program';

export type { RegexMatch };

const MAX_SECONDS = 3;
/** More than one, so that a runaway pattern does not hold up other calls. */
const MAX_THREADS = 8;
const IDLE_MS = 120_000;

/** Compiles a JavaScript pattern that may use Python's spellings: `(?m)`, `(?P<name>…)`, `\A` and `\Z`. */
export function compilePattern(pattern: string, ignoreCase: boolean): RegExp {
  const [prefix = '', inline = ''] = /^\(\?([ims]+)\)/.exec(pattern) ?? [];
  const spellings: Record<string, string> = {
    '\\A': '(?<![^])',
    '\\Z': '(?![^])',
    '(?P<': '(?<',
    $: inline.includes('m') ? '$' : '(?=\\n?$)',
  };
  const source = pattern
    .slice(prefix.length)
    .replace(/\\.|\[(?:\\.|[^\]\\])*\]?|\(\?P<|\(\?P=(\w+)\)|\$/gs, (token, name?: string) =>
      name ? `\\k<${name}>` : (spellings[token] ?? token),
    );
  const flags = [...new Set(`g${inline}${ignoreCase ? 'i' : ''}`)].join('');
  let problem: unknown;
  // Unicode mode keeps emoji whole, but refuses needless escapes such as `\-`.
  for (const mode of ['u', '']) {
    try {
      return new RegExp(source, flags + mode);
    } catch (error) {
      problem = error;
    }
  }
  throw new DeckhandError(
    'invalid_regex',
    `The pattern is not a regular expression: ${messageOf(problem).split(': ').at(-1)}.`,
    'Correct it, or use old_text and new_text for literal text.',
  );
}

/** Fills in `\1`, `\g<name>`, `\n` and `\t`, as Python does. */
export function expandGroups(template: string, groups: RegexMatch['groups'] = {}): string {
  return template.replace(
    /\\(?:([1-9]\d?)|g<(\w+)>|([nt\\]))/g,
    (token, number?: string, name?: string, mark?: string) => {
      if (mark) return { n: '\n', t: '\t' }[mark] ?? mark;
      const group = number ?? name ?? '';
      if (Object.hasOwn(groups, group)) return groups[group] ?? '';
      throw new DeckhandError(
        'invalid_replacement',
        `The pattern has no group for ${excerpt(token, 100)}.`,
        'Add the group to the pattern, or leave expand_groups off.',
      );
    },
  );
}

const late = (seconds: number): DeckhandError =>
  new DeckhandError(
    'regex_timeout',
    `The pattern did not finish within ${seconds} seconds.`,
    'Avoid nested repeats such as (a+)+, or use old_text and new_text.',
  );

const workers = new WorkerPool<RegexWorker>('regex-worker', {
  threads: MAX_THREADS,
  idleMs: IDLE_MS,
  timeLimit: { seconds: MAX_SECONDS, late },
});

/** Matches on another thread, which can be ended: nothing can interrupt a backtracking regex on this one. */
export function matchInWorker(job: RegexJob, signal: AbortSignal): Promise<RegexMatch[]> {
  return workers.callUntil(signal, 'findMatches', job);
}
