import type { BracketRules, StringRules } from '../language-kit/language';
import { placesIn } from '../language-kit/offsets';
import type { SyntaxProblem } from '../language-kit/symbols';

const CLOSERS: Record<string, string> = { '(': ')', '[': ']', '{': '}' };

interface Opening {
  at: number;
  token: string;
  string?: StringRules;
}
type Fault = [at: number, message: string];

/** -1 if it has none. */
function endOfComment(text: string, start: number, nests = false): number {
  const marks = nests ? /\/\*|\*\//g : /\*\//g;
  marks.lastIndex = start;
  for (let depth = 1, mark; (mark = marks.exec(text));) {
    depth += mark[0] === '/*' ? 1 : -1;
    if (depth === 0) return marks.lastIndex;
  }
  return -1;
}

/** Where code goes on: after the string's end, or after the bracket of a hole in it. */
function leaveString(text: string, start: number, { end, escape, hole, doubles, spansLines }: StringRules) {
  for (let at = start; at < text.length && (spansLines || text[at] !== '\n'); at += 1) {
    if (doubles?.includes(text.charAt(at)) && text[at + 1] === text[at]) at += 1;
    else if (hole && text.startsWith(hole, at)) return { at: at + hole.length, isHole: true };
    else if (escape && text.startsWith(escape, at)) at += escape.length + Number(text[at + escape.length] === '\r');
    else if (text.startsWith(end, at)) {
      // Quotes just before a closing `"""` belong to the string.
      if (end !== '"""' || text[at + 3] !== '"') return { at: at + end.length, isHole: false };
    }
  }
  return undefined;
}

function firstFault(text: string, rules: BracketRules): Fault | undefined {
  const tokens = new RegExp(
    String.raw`(?<inert>${rules.inert.source})|(?<quote>${rules.quote.source})|/\*|[()[\]{}]`,
    'g',
  );
  const open: Opening[] = [];
  for (;;) {
    const inner = open.at(-1);
    if (inner?.string) {
      const exit = leaveString(text, tokens.lastIndex, inner.string);
      if (!exit) return [inner.at, 'Unclosed string'];
      tokens.lastIndex = exit.at;
      if (exit.isHole) open.push({ at: exit.at - 1, token: text.charAt(exit.at - 1) });
      else open.pop();
      continue;
    }
    const match = tokens.exec(text);
    if (!match) return inner && [inner.at, `Unclosed ${inner.token}`];
    const { 0: token, index: at, groups } = match;
    if (groups?.inert) continue;
    if (groups?.quote) open.push({ at, token, string: rules.stringOf(token) });
    else if (token in CLOSERS) open.push({ at, token });
    else if (token === '/*') {
      const end = endOfComment(text, tokens.lastIndex, rules.commentsNest);
      if (end < 0) return [at, 'Unclosed comment'];
      tokens.lastIndex = end;
    } else if (inner && CLOSERS[inner.token] === token) open.pop();
    else return inner && inner.token !== '{' ? [inner.at, `Unclosed ${inner.token}`] : [at, `Unexpected ${token}`];
  }
}

/** The first bracket, string or comment that does not pair. */
export function unpaired(text: string, rules: BracketRules): SyntaxProblem | undefined {
  const faults = (rules.readings?.(text) ?? [text]).map((reading) => firstFault(reading, rules));
  if (!faults[0] || faults.includes(undefined)) return undefined;
  const [at, message] = faults[0];
  return { ...placesIn(text)(at), message };
}
