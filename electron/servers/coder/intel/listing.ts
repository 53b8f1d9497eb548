import { isAbsolute } from 'node:path';
import { append } from '@shared/groups';
import { MASK } from '@shared/secret-spans';
import type { Place, Problem } from '@/engine/language-servers/requests';
import { excerpt } from '@/platform/text/excerpt';
import { compareText } from '@/platform/text/strings';
import { isTestPath } from '@/platform/text/test-paths';
import { maskingOf } from '../../host/masked-answers';
import type { ToolContext } from '../../host/tool';
import { openFile } from '../changes/open-file';
import { withMasks } from '../secrets/stand-ins';

const MAX_LINE_LENGTH = 250;
/** How the servers of TypeScript, Python and Go show a value that may come from any file. */
const LITERAL =
  /(?<=^[^']*(?:'[^']*'[^']*)*'[^']*)"[^"]*"|(?<=Literal\[).*?(?=\])|(?<=constant )(?:"(?:[^"\\]|\\.)*"?|\d+)/g;
const QUOTED = /"[^"]*"?|'[^']*'?|`[^`]*`?/g;

/** By path, entries that start with a line number. */
export type Grouped = Record<string, string[]>;

/** One place for each line, by path and line, with the tests last. */
export function inOrder<Item extends Place>(places: Item[]): Item[] {
  const lines = new Map(places.toReversed().map((place) => [`${place.line}:${place.path}`, place]));
  const tests = new Set([...new Set(places.map(({ path }) => path))].filter(isTestPath));
  return [...lines.values()].sort(
    (a, b) => Number(tests.has(a.path)) - Number(tests.has(b.path)) || compareText(a.path, b.path) || a.line - b.line,
  );
}

/** Shows places as the caller may see them. It reads each file once. */
export class Listing {
  private readonly files = new Map<string, Promise<string[]>>();

  constructor(
    private readonly context: ToolContext,
    private readonly encoding?: string,
  ) {}

  /** None for a file that is outside the workspace or cannot be read. */
  linesOf(path: string): Promise<string[]> {
    const lines = this.files.get(path) ?? this.read(path).catch(() => []);
    this.files.set(path, lines);
    return lines;
  }

  async lineAt({ path, line }: Pick<Place, 'path' | 'line'>): Promise<string> {
    return (await this.linesOf(path))[line - 1] ?? '';
  }

  /** Leaves out those at which the name stands only inside a secret. */
  async visible(places: Place[], name: string): Promise<Place[]> {
    if (!maskingOf(this.context)) return places;
    const kept = [];
    for (const place of places) {
      const text = await this.lineAt(place);
      if (!text.includes(MASK) || text.replaceAll(MASK, '').includes(name)) kept.push(place);
    }
    return kept;
  }

  /** As `12:text`, or `12 label:text`. */
  async grouped(places: (Place & { label?: string | undefined })[]): Promise<Grouped> {
    const groups = new Map<string, string[]>();
    for (const place of places) {
      const { path, line, column, label } = place;
      const whole = await this.lineAt(place);
      const text = whole.length > MAX_LINE_LENGTH ? whole.slice(Math.max(0, column - 150)) : whole;
      append(groups, path, `${line}${label ? ` ${label}` : ''}:${excerpt(text.trim(), MAX_LINE_LENGTH)}`);
    }
    // These lines were masked with their whole file.
    maskingOf(this.context, ...groups.keys());
    return Object.fromEntries(groups);
  }

  /** As `12:5 message`. A message can quote a secret in a piece too short for any rule to judge. */
  async problems(problems: Problem[]): Promise<Grouped> {
    const groups = new Map<string, string[]>();
    for (const problem of problems.toSorted((a, b) => compareText(a.path, b.path) || a.line - b.line)) {
      let message = excerpt(problem.message, 400);
      if (maskingOf(this.context))
        message = message.replace((await this.lineAt(problem)).includes(MASK) ? QUOTED : LITERAL, '…');
      append(groups, problem.path, `${problem.line}:${problem.column} ${message}`);
    }
    return Object.fromEntries(groups);
  }

  private async read(path: string): Promise<string[]> {
    if (isAbsolute(path)) return [];
    const { root } = await this.context.workspace();
    const file = await openFile(root, `./${path}`, { encoding: this.encoding, masking: maskingOf(this.context) });
    return (file.hasSecrets ? withMasks(file.text) : file.text).split(/\r\n?|\n/);
  }
}
