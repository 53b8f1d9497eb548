import { fenceFor } from '@/platform/text/strings';
import { codeBlock } from './code-block';
import { attribute, type Element, find, findAll, isElement, lineOf, matching, parseTree, rawText } from './html-tree';
import { readablePart } from './readable-part';

/** What separates two pieces of text. Where two gaps meet, the later in this list wins. */
const GAPS = ['', ' ', '\n', '\n\n'];
const [NONE, SPACE, LINE, PARAGRAPH] = [0, 1, 2, 3];

interface Piece {
  before: number;
  text: string;
  after: number;
}

const spaced = (gap: number, text: string): Piece => ({ before: gap, text, after: gap });
const oneLine = (text: string): string => text.replace(/\s+/g, ' ');

function joined(pieces: Piece[]): Piece {
  const whole = spaced(NONE, '');
  for (const { before, text, after } of pieces) {
    const gap = Math.max(whole.after, before);
    if (!whole.text) whole.before = gap;
    if (text) whole.text += whole.text ? GAPS[gap] + text : text;
    whole.after = text ? after : Math.max(gap, after);
  }
  return whole;
}

function textPiece(value: string): Piece {
  const text = oneLine(value);
  return { before: text.startsWith(' ') ? SPACE : NONE, text: text.trim(), after: text.endsWith(' ') ? SPACE : NONE };
}

/** Marks mean nothing around several paragraphs, or around no text. */
function marked(piece: Piece, start: string, end = start): Piece {
  return piece.text && !piece.text.includes('\n') ? { ...piece, text: start + piece.text + end } : piece;
}

const isBlock = matching(`address article aside caption dd details div dl fieldset figcaption figure footer form header
  li main nav p section summary td th tr`);
const [isRow, isCell, isCodeBlock] = [matching('tr'), matching('td th'), matching('pre')];
/** A table with these in it lays out a page or holds code, and cannot be a Markdown table. */
const isTooBigForCell = matching('table pre h1 h2 h3');

/** Nothing is escaped: a model reads this, and would copy the backslash of `snake\_case` into code. */
class MarkdownWriter {
  constructor(private readonly base: string) {}

  content(element: Element): Piece {
    return joined(
      element.childNodes.map((child) => (isElement(child) ? this.element(child) : textPiece(rawText(child)))),
    );
  }

  private element(element: Element): Piece {
    const { tagName } = element;
    if (/^h[1-6]$/.test(tagName)) {
      return spaced(PARAGRAPH, `${'#'.repeat(Number(tagName[1]))} ${oneLine(this.content(element).text)}`);
    }
    switch (tagName) {
      case 'pre':
        return spaced(PARAGRAPH, codeBlock(element));
      case 'code': {
        const code = textPiece(rawText(element));
        if (find(element, isCodeBlock)) return this.content(element);
        const [fence, pad] = [fenceFor(code.text, 1), code.text.includes('`') ? ' ' : ''];
        return marked(code, fence + pad, pad + fence);
      }
      case 'a':
        return this.link(element);
      case 'img':
        return this.linked(textPiece(attribute(element, 'alt') ?? ''), '![', attribute(element, 'src'));
      case 'b':
      case 'strong':
        return marked(this.content(element), '**');
      case 'i':
      case 'em':
        return marked(this.content(element), '*');
      case 's':
      case 'del':
        return marked(this.content(element), '~~');
      case 'sup':
        return marked(this.content(element), '^', '');
      case 'br':
        return spaced(LINE, '');
      case 'hr':
        return spaced(PARAGRAPH, '---');
      case 'dt':
        // Usually a signature, which emphasis and links on each parameter would garble.
        return spaced(PARAGRAPH, lineOf(element).replace('¶', ''));
      case 'blockquote':
        return spaced(PARAGRAPH, this.content(element).text.replace(/^/gm, '> '));
      case 'ul':
      case 'ol':
        return this.list(element);
      case 'table':
        return spaced(PARAGRAPH, find(element, isTooBigForCell) ? this.content(element).text : this.table(element));
      default:
        return isBlock(element) ? spaced(PARAGRAPH, this.content(element).text) : this.content(element);
    }
  }

  private linked(label: Piece, start: string, reference: string | undefined): Piece {
    const url = reference && !reference.startsWith('#') ? URL.parse(reference, this.base) : null;
    if (!url?.protocol.startsWith('http')) return label;
    const target = url.href.replaceAll('(', '%28').replaceAll(')', '%29');
    // A link around a whole card follows it.
    return label.text.includes('\n')
      ? { ...label, text: `${label.text}\n\n<${target}>` }
      : marked(label, start, `](${target})`);
  }

  private link(element: Element): Piece {
    const label = this.content(element);
    const isPermalink = /^[¶#§🔗\u200b]$/u.test(label.text);
    return isPermalink ? { ...label, text: '' } : this.linked(label, '[', attribute(element, 'href'));
  }

  private list(list: Element): Piece {
    let number = Number(attribute(list, 'start') ?? 1) || 0;
    const items = list.childNodes.map((child) => {
      if (child.nodeName !== 'li') return isElement(child) ? this.element(child) : textPiece(rawText(child));
      const marker = list.tagName === 'ol' ? `${number++}. ` : '- ';
      const { text } = this.content(child as Element);
      return spaced(LINE, text && marker + text.replace(/\n(?=.)/g, `\n${' '.repeat(marker.length)}`));
    });
    return spaced(list.parentNode?.nodeName === 'li' ? LINE : PARAGRAPH, joined(items).text);
  }

  private table(table: Element): string {
    const spanOf = (cell: Element, name: string): number =>
      Math.min(Math.max(Math.trunc(Number(attribute(cell, name))) || 1, 1), 50);
    const rows = findAll(table, isRow);
    const grid = rows.map((): string[] => []);
    for (const [index, row] of rows.entries()) {
      let column = 0;
      for (const cell of findAll(row, isCell)) {
        while (grid[index]?.[column] !== undefined) column += 1;
        const text = oneLine(this.content(cell).text).replaceAll('|', '\\|');
        const width = spanOf(cell, 'colspan');
        // Markdown has no spans, so a tall cell is repeated and a wide one is followed by empty ones.
        for (const cells of grid.slice(index, index + spanOf(cell, 'rowspan'))) {
          for (let step = 0; step < width; step += 1) cells[column + step] = step === 0 ? text : '';
        }
      }
    }
    const columns = grid.reduce((most, cells) => Math.max(most, cells.length), 0);
    const [header = [], ...body] = grid;
    const lines = [Array.from({ length: columns }, (_, column) => header[column]), Array(columns).fill('---'), ...body];
    const caption = lineOf(find(table, matching('caption')));
    return columns === 0
      ? caption
      : `${caption}\n\n${lines.map((cells) => `| ${cells.join(' | ')} |`).join('\n')}`.trimStart();
  }
}

export function pageToMarkdown(html: string, url: string, wholePage: boolean): { title: string; text: string } {
  const page = parseTree(html);
  const title = lineOf(find(page, matching('title')));
  const base = URL.parse(attribute(find(page, matching('base')), 'href') ?? '', url)?.href ?? url;
  return { title, text: new MarkdownWriter(base).content(readablePart(page, wholePage)).text };
}
