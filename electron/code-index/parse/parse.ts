import type { Node } from 'web-tree-sitter';
import type { GrammarRules } from '../language-kit/language';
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
const IDENTIFIER = /identifier|^(name|constant)$/;

interface Reader {
  language: LanguageId;
  grammar: Grammar;
  rules: GrammarRules;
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
  const source = text.replace(/\r(?!\n)/g, '\n');
  let tree = build(grammar.parser, source, isOverdue);
  if (simplifies && rules.simplified && tree?.rootNode.hasError)
    tree = build(grammar.parser, rules.simplified(source), isOverdue);
  return tree && read(tree.rootNode, { language: language.id, grammar, rules, isOverdue });
}

const placeOf = ({ startPosition }: Node) => ({ line: startPosition.row + 1, column: startPosition.column + 1 });

function problemsIn(root: Node): SyntaxProblem[] {
  const problems: SyntaxProblem[] = [];
  const pending = root.hasError ? [root] : [];
  for (let node; problems.length < MAX_PROBLEMS && (node = pending.pop());) {
    const inner = node.children.filter((child) => child.hasError);
    pending.push(...inner.toReversed().slice(-MAX_PROBLEMS));
    if (inner.length > 0) continue;
    const excerpt = node.text.slice(0, 40).split(/[\r\n]/, 1)[0];
    const message = node.isMissing
      ? `Missing ${node.type}`
      : `${node.isError ? 'Unexpected' : 'Incomplete'} ${excerpt}`;
    problems.push({ ...placeOf(node), message });
  }
  return problems;
}

/** Like the functions below, gives undefined for a text that cannot be parsed, such as one in another language. */
export function syntaxErrors(path: string, text: string): Promise<SyntaxProblem[] | undefined> {
  return withTree(path, text, problemsIn, { build: treeToCheck, timeLimitMs: CHECK_TIME_LIMIT_MS });
}

export function parseSource(path: string, text: string): Promise<ParsedSource | undefined> {
  return withTree(path, text, (root, { language, grammar, rules, isOverdue }) => {
    // The query takes quadratic time on unbalanced brackets.
    const matches = grammar.query().matches(root, { maxStartDepth: rules.maxDepth, progressCallback: isOverdue });
    if (isOverdue()) return undefined;
    return { language, ...outlineOf(text, matches, rules), errors: problemsIn(root) };
  });
}

/** Where `name` stands as an identifier, so not in a comment or a string. */
export function findReferences(path: string, text: string, name: string): Promise<Reference[] | undefined> {
  return withTree(
    path,
    text,
    (root) => {
      const references: Reference[] = [];
      for (let start = name ? text.indexOf(name) : -1; start >= 0; start = text.indexOf(name, start + name.length)) {
        const end = start + name.length;
        const node = root.namedDescendantForIndex(start, end);
        if (node?.startIndex === start && node.endIndex === end && IDENTIFIER.test(node.type)) {
          references.push({ ...placeOf(node), start, end });
        }
      }
      return references;
    },
    { simplifies: false },
  );
}
