import type { Node } from 'web-tree-sitter';
import type { GrammarRules } from '../language-kit/language';
import { placesIn } from '../language-kit/offsets';
import { blank } from '../language-kit/stand-ins';
import type { LanguageId, ParsedSource, Reference, SyntaxProblem } from '../language-kit/symbols';
import { languageOf } from '../languages';
import { type Grammar, grammarOf } from './grammars';
import { outlineOf } from './outline';
import { treeOf, treeToCheck } from './trees';

export const MAX_PROBLEMS = 20;
/** Error recovery can take minutes on text that is not in the language at all. */
const TIME_LIMIT_MS = 10_000;
/** A check follows each edit, on the thread that serves the client. */
const CHECK_TIME_LIMIT_MS = 1000;
const IDENTIFIER = /identifier|^(name|constant|word|variable_name)$/;

interface Reader {
  language: LanguageId;
  grammar: Grammar;
  rules: GrammarRules;
  /** The part of the text that is code. */
  source: string;
  isOverdue(): boolean;
}

async function withTree<Result>(
  path: string,
  text: string,
  read: (root: Node, reader: Reader) => Result,
  { build = treeOf, timeLimitMs = TIME_LIMIT_MS, simplifies = true } = {},
): Promise<Result | undefined> {
  const language = languageOf(path);
  const rules = language?.grammar;
  if (!rules) return undefined;
  const grammar = await grammarOf(rules);
  const deadline = Date.now() + timeLimitMs;
  const isOverdue = (): boolean => Date.now() > deadline;
  const whole = text.replace(/\r(?!\n)/g, '\n');
  const code = rules.codeOf?.(whole) ?? whole;
  const source = rules.annotations ? code.replace(rules.annotations, blank) : code;
  let tree = build(grammar.parser, source, isOverdue);
  const simpler = simplifies && tree?.rootNode.hasError && rules.simplified?.(source);
  if (simpler && simpler !== source) tree = build(grammar.parser, simpler, isOverdue);
  return tree && read(tree.rootNode, { language: language.id, grammar, rules, source, isOverdue });
}

function problemsIn(root: Node, { source }: Reader): SyntaxProblem[] {
  const placeOf = placesIn(source);
  const problems: SyntaxProblem[] = [];
  const pending = root.hasError ? [root] : [];
  for (let node; problems.length < MAX_PROBLEMS && (node = pending.pop());) {
    const inner = node.children.filter((child) => child.hasError);
    pending.push(...inner.toReversed().slice(-MAX_PROBLEMS));
    if (inner.length > 0) continue;
    const excerpt = source.slice(node.startIndex, Math.min(node.endIndex, node.startIndex + 40)).split(/[\r\n]/, 1)[0];
    const message = node.isMissing
      ? `Missing ${node.type}`
      : `${node.isError ? 'Unexpected' : 'Incomplete'} ${excerpt}`;
    problems.push({ ...placeOf(node.startIndex), message });
  }
  return problems;
}

/** Like the functions below, gives undefined for a text that cannot be parsed, such as one in another language. */
export function syntaxErrors(path: string, text: string): Promise<SyntaxProblem[] | undefined> {
  return withTree(path, text, problemsIn, { build: treeToCheck, timeLimitMs: CHECK_TIME_LIMIT_MS });
}

export function parseSource(path: string, text: string): Promise<ParsedSource | undefined> {
  return withTree(path, text, (root, reader) => {
    const { language, grammar, rules, isOverdue } = reader;
    // The query takes quadratic time on unbalanced brackets.
    const matches = grammar.query().matches(root, { maxStartDepth: rules.maxDepth, progressCallback: isOverdue });
    if (isOverdue()) return undefined;
    return { language, ...outlineOf(text, matches, rules), errors: problemsIn(root, reader) };
  });
}

/** Where `name` stands as an identifier, so not in a comment or a string. In a component's markup, any whole word. */
export function findReferences(path: string, text: string, name: string): Promise<Reference[] | undefined> {
  return withTree(
    path,
    text,
    (root, { source }) => {
      const references: Reference[] = [];
      const placeOf = placesIn(source);
      for (let start = name ? text.indexOf(name) : -1; start >= 0; start = text.indexOf(name, start + name.length)) {
        const end = start + name.length;
        const node = root.namedDescendantForIndex(start, end);
        const isReference = source.startsWith(name, start)
          ? node?.startIndex === start && node.endIndex === end && IDENTIFIER.test(node.type)
          : !/\w/.test(text.charAt(start - 1) + text.charAt(end));
        if (isReference) references.push({ ...placeOf(start), start, end });
      }
      return references;
    },
    { simplifies: false },
  );
}
