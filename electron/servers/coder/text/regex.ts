import { DeckhandError, messageOf } from '@shared/errors';
import { withDeadline } from '@/platform/processes/deadline';
import { WorkerThread } from '@/platform/processes/worker-thread';
import { excerpt } from '../reply-size';

const MAX_SECONDS = 3;

export interface RegexJob {
  regex: RegExp;
  text: string;
  from: number;
  limit: number;
  withGroups: boolean;
}

export interface RegexMatch {
  start: number;
  end: number;
  /** By number and by name. */
  groups?: Record<string, string | undefined>;
}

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

let idleWorker: WorkerThread<RegexJob, RegexMatch[]> | undefined;

/** Matches on another thread, which can be ended: nothing can interrupt a backtracking regex on this one. */
export async function matchInWorker(job: RegexJob, signal: AbortSignal): Promise<RegexMatch[]> {
  const worker = idleWorker ?? new WorkerThread<RegexJob, RegexMatch[]>('regex-worker');
  idleWorker = undefined;
  try {
    const matches = await withDeadline({ seconds: MAX_SECONDS, signal, late }, () => worker.ask(job));
    idleWorker ??= worker;
    return matches;
  } finally {
    if (idleWorker !== worker) worker.stop();
  }
}
