import { serveCalls } from '@/platform/processes/worker-pool';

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

function findMatches({ regex, text, from, limit, withGroups }: RegexJob): RegexMatch[] {
  const matches: RegexMatch[] = [];
  regex.lastIndex = from;
  for (const match of text.matchAll(regex)) {
    const [start, end] = [match.index, match.index + match[0].length];
    // `.*` also matches the nothing that follows its real match.
    if (start === end && matches.at(-1)?.end === start) continue;
    const groups = withGroups ? { ...Object.fromEntries(match.entries()), ...match.groups } : undefined;
    if (matches.push({ start, end, groups }) >= limit) break;
  }
  return matches;
}

export type RegexWorker = { findMatches: typeof findMatches };

serveCalls({ findMatches });
