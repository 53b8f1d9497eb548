import * as z from 'zod';
import { symbolsOf } from '@/code-index/queries';
import { jsonIn } from '@/models/language/json-reply';
import { escapeRegex } from '@/platform/text/strings';
import { namesIn, unknownCode } from '../analysis/code-names';
import { type Claim, claim } from '../documents/section';
import { quote } from '../documents/wording';
import type { Excerpt } from './excerpts';
import { chunksOf } from './file-chunks';

export const MAX_CLAIMS = 8;
const MAX_CLAIM_LENGTH = 600;
const MIN_EVIDENCE_LENGTH = 3;
const PATH = /(?:[\p{L}\p{N}_.@-]+\/)+[\p{L}\p{N}_.-]+\.[a-z]\w*/giu;
/** camelCase, snake_case and `call()` are names from the code, in backticks or not. */
const BARE_NAME = /\b(?:[a-z]{2,}[A-Z]\w*|\w+_\w+|\w+(?=\(\)))/g;

const statementSchema = z.object({ text: z.string().trim().min(1), path: z.string(), evidence: z.string() });

/** A claim as the model made it, not yet checked. */
export type Statement = z.infer<typeof statementSchema>;

export function replySchema(excerpts: Excerpt[]): object {
  const statement = statementSchema.extend({ text: z.string(), path: z.enum(excerpts.map(({ path }) => path)) });
  return z.toJSONSchema(z.object({ claims: z.array(statement).max(MAX_CLAIMS) }));
}

/** Undefined if the reply is not the JSON that was asked for. */
export function statementsIn(reply: string): Statement[] | undefined {
  const claims = z.object({ claims: z.array(z.unknown()) }).safeParse(jsonIn(reply)).data?.claims;
  const statements = claims?.flatMap((item) => statementSchema.safeParse(item).data ?? []).slice(0, MAX_CLAIMS);
  return claims?.length && !statements?.length ? undefined : statements;
}

/** The line of the symbol that `evidence` names, or else of the words that it quotes. */
function lineOf(root: string, path: string, evidence: string): number | undefined {
  const quoted = evidence.replace(/^[\s`]+|[\s`]+$/g, '').slice(0, MAX_CLAIM_LENGTH);
  const name = quoted.replace(/\(\)$/, '');
  const symbol = symbolsOf(root, path).find(
    (each) =>
      [each.qualifiedName, each.name].includes(name) || quoted.startsWith(each.signature.replace(/\s+/g, ' ') + ' //'),
  );
  if (symbol || quoted.length < MIN_EVIDENCE_LENGTH) return symbol?.line;
  // An outline shows a comment without its markers and line breaks.
  const words = quoted.split(/\s+/).map(escapeRegex);
  const pattern = new RegExp(
    `${/^\w/.test(quoted) ? '\\b' : ''}${words.join('[\\s*#/]+')}${/\w$/.test(quoted) ? '\\b' : ''}`,
  );
  for (const { text, startLine } of chunksOf(root, path)) {
    const at = text.search(pattern);
    if (at >= 0) return startLine + text.slice(0, at).split('\n').length - 1;
  }
  return undefined;
}

export interface Checked {
  claims: Claim[];
  /** Why each of the others was dropped. */
  dropped: string[];
}

/** Keeps a statement only if its file, its evidence, and every path and name in its text are in the index. */
export function checkStatements(
  root: string,
  indexed: string[],
  excerpts: Excerpt[],
  statements: Statement[],
): Checked {
  const shown = excerpts.map(({ path, text }) => `${path}\n${text}`).join('\n');
  const names = namesIn(shown);
  const isKnownPath = (path: string): boolean =>
    shown.includes(path) || indexed.some((known) => `/${known}`.endsWith(`/${path}`));
  const checked: Checked = { claims: [], dropped: [] };
  for (const { text: whole, path, evidence } of new Map(
    statements.map((statement) => [statement.text, statement]),
  ).values()) {
    const text = whole.slice(0, 2 * MAX_CLAIM_LENGTH);
    const line = excerpts.some((excerpt) => excerpt.path === path) ? lineOf(root, path, evidence) : undefined;
    const prose = text.replace(PATH, '');
    const unknown = [
      ...(text.match(PATH) ?? []).filter((named) => !isKnownPath(named)),
      ...unknownCode(prose.replaceAll('``', ''), names),
      ...(prose.match(BARE_NAME) ?? []).filter((name) => !names.has(name)),
    ];
    if (!line) checked.dropped.push(`${JSON.stringify(evidence.slice(0, 80))} is not in ${path.slice(0, 200)}`);
    else if (unknown.length > 0) checked.dropped.push(`${unknown[0]} is not in the files`);
    else checked.claims.push(claim(quote(text, MAX_CLAIM_LENGTH), { path, line }));
  }
  return checked;
}
