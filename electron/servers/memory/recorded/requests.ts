import { bothEnds, excerpt } from '@/platform/text/excerpt';
import { oneLine } from '@/platform/text/strings';

/** Requests this short in all are given whole. */
const WHOLE_UP_TO = 700;
const REQUEST_LENGTH = 600;
const LATEST_REQUESTS = 3;
const MAX_CONSTRAINTS = 12;
const CONSTRAINT_LENGTH = 240;

const CONSTRAINT =
  /\b(do ?n['’o]?t|never|must(n['’]t)?|should ?n['’o]?t|may not|avoid|without|only|always|keep|leave|stay|instead|make sure|ensure|untouched|unchanged|forbidden|not allowed|no (new|more|extra|changes?)|preserve|stick to|has to|have to|needs? to)\b|^(no|use)\b/i;
/** What people paste is no rule of theirs. */
const PASTED = /^```[^]*?(^```|$(?![^]))|^( {4}|\t|>).*$/gm;

function constraintsIn(requests: string[]): string[] {
  const sentences = requests.flatMap((request) => request.replace(PASTED, '').split(/(?<=[.!?])\s+|\n/));
  const rules = sentences.map((each) => oneLine(each).replace(/^[-*•] /, '')).filter((each) => CONSTRAINT.test(each));
  const all = [...new Set(rules.map((rule) => excerpt(rule, CONSTRAINT_LENGTH)))];
  return all.length <= MAX_CONSTRAINTS
    ? all
    : [...all.slice(0, MAX_CONSTRAINTS / 2), ...all.slice(-MAX_CONSTRAINTS / 2)];
}

/** The first request and the latest. Where that leaves anything out, the sentences that set a rule are given too. */
export function condense(all: string[]): { requests: string[]; constraints: string[] } {
  if (all.join('').length <= WHOLE_UP_TO) return { requests: all, constraints: [] };
  const [first = '', ...later] = all;
  const skipped = later.length - LATEST_REQUESTS;
  const middle = skipped > 0 ? [`[${skipped} more left out]`] : [];
  return {
    requests: [first, ...middle, ...later.slice(-LATEST_REQUESTS)].map((text) => bothEnds(text, REQUEST_LENGTH)),
    constraints: constraintsIn(all),
  };
}
