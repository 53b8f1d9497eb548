import { answerRequests } from '@/platform/processes/worker-thread';
import type { RegexJob, RegexMatch } from './regex';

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

answerRequests(async (job: RegexJob) => findMatches(job));
