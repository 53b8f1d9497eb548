import { byPath } from '@/platform/text/strings';
import { countNewlines } from '../text/lines';

export interface Match {
  path: string;
  line: number;
  text: string;
  context_before?: string[];
  context_after?: string[];
}

/** One file's share of the output of `rg --heading --null --line-number`, left unparsed until it is known to be needed. */
interface Block {
  path: string;
  lines: string;
  count: number;
}

/** With one thread, as on a machine with one core, `--crlf` also applies to the line between two files. */
const EMPTY_LINE = /\n\r?\n/g;

function parseBlock({ path, lines }: Block, contextLines: number): Match[] {
  const rows = [...lines.matchAll(/(?<![^\n])(\d+)([:-])([^\n]*?)\r?\n/g)];
  const texts = new Map(rows.map(([, line, , text = '']) => [Number(line), text]));
  const from = (first: number): string[] =>
    Array.from({ length: contextLines }, (_, index) => texts.get(first + index) ?? []).flat();
  return rows
    .filter(([, , mark]) => mark === ':')
    .map(([, number, , text = '']) => {
      const line = Number(number);
      return {
        path,
        line,
        text,
        ...(contextLines > 0 && { context_before: from(line - contextLines), context_after: from(line + 1) }),
      };
    });
}

/**
 * Keeps the first `wanted` matches by path and line. Ripgrep is fast only in parallel, where files come
 * in any order, so stopping early would give a different answer each time.
 */
export class FirstMatches {
  total = 0;
  private blocks: Block[] = [];
  private kept = 0;
  private unfinished = '';

  constructor(
    private readonly wanted: number,
    private readonly contextLines: number,
    private readonly inScope: (path: string) => boolean,
  ) {}

  add(output: string): void {
    const text = this.unfinished + output;
    let start = 0;
    // A name ends at its NUL, whatever it holds, and a file's lines end at an empty one.
    for (let nameEnd; (nameEnd = text.indexOf('\0', start)) >= 0;) {
      EMPTY_LINE.lastIndex = nameEnd;
      const end = EMPTY_LINE.exec(text)?.index;
      if (end === undefined) break;
      const next = EMPTY_LINE.lastIndex;
      this.addBlock(text.slice(start, nameEnd), text.slice(nameEnd + 1, end + 1));
      start = next;
    }
    this.unfinished = text.slice(start);
  }

  /** The matches from number `offset` on, parsed as they are taken. */
  *from(offset: number): Generator<Match> {
    this.dropSurplus();
    let index = 0;
    for (const block of this.blocks) {
      const skipped = Math.max(0, offset - index);
      if (skipped < block.count) yield* parseBlock(block, this.contextLines).slice(skipped, this.wanted - index);
      index += block.count;
    }
  }

  private addBlock(path: string, lines: string): void {
    if (!this.inScope(path)) return;
    // Besides context, a note about binary content is not a match.
    const plain = this.contextLines === 0 && !lines.endsWith(')\n');
    const count = plain ? countNewlines(lines) : (lines.match(/(?<![^\n])\d+:/g)?.length ?? 0);
    this.total += count;
    this.blocks.push({ path, lines, count });
    if ((this.kept += count) > 4 * this.wanted + 1000) this.dropSurplus();
  }

  private dropSurplus(): void {
    this.kept = 0;
    this.blocks = this.blocks.sort(byPath).filter(({ count }) => this.kept < this.wanted && (this.kept += count));
  }
}
