import type { SourceText } from '../language-kit/source-text';

/** A comment that its author marked, such as `TODO` or `WARNING`. */
export interface Note {
  line: number;
  marker: string;
  text: string;
  /** The definition that it stands in or above. */
  subject?: string;
  isAbove?: boolean;
}

const MAX_LINES = 4;
const MAX_LENGTH = 300;
const MARKER =
  /(?:TODO|FIXME|HACK|XXX|BUG|OPTIMIZE|NOTE|WARN(?:ING)?|IMPORTANT|CAUTION|SECURITY|DEPRECATED|Deprecated:|@deprecated|@todo|[Ww]ork-?around)(?![\w'`"|/])/g;
const COMMENT_START = /^\s*(?:\/\/+!?|\/\*+|#+|\*(?!\/))\s*/;
/** A line of the C preprocessor, or code that was commented out. */
const NOT_PROSE =
  /^\s*#\s*(?:(?:if|ifn?def|elif|define) [!(]?[A-Z_]|(?:if defined|else\s*$|endif|include [<"]|pragma ))|^\W*[\w.$>:-]+\(.*\);\s*$|\w = \S.*[;)]\s*$/;
/** A marker opens its comment. In the middle of a sentence it is only a word. */
const BEFORE_MARKER = /(?:\/\/+!?|\/\*+|#+|^\s*\*)?[\s*(]*$/;

function continuation(source: SourceText, line: number): string[] {
  const lines: string[] = [];
  for (let next = line + 1; next < line + MAX_LINES; next += 1) {
    const raw = source.line(next);
    const text = raw.replace(COMMENT_START, '').trim();
    if (NOT_PROSE.test(raw) || !COMMENT_START.test(raw) || !/^[\p{L}\d`'"(]/u.test(text) || text.search(MARKER) === 0)
      break;
    lines.push(text);
  }
  return lines;
}

export function findNotes(source: SourceText): Note[] {
  const notes = new Map<number, Note>();
  for (const { 0: word, index, line } of source.find(MARKER, 'comment')) {
    if (notes.has(line)) continue;
    const before =
      source.text
        .slice(Math.max(0, index - 200), index)
        .split('\n')
        .at(-1) ?? '';
    const opensComment = BEFORE_MARKER.exec(before)?.[0].trim() || !before.trim();
    const marker = word
      .toUpperCase()
      .replace(/\W/g, '')
      .replace(/^WARN$/, 'WARNING');
    if (!opensComment && marker !== 'WORKAROUND') continue;
    const after = source.text.slice(index + word.length, index + MAX_LENGTH).split('\n', 1)[0] ?? '';
    const first =
      marker === 'WORKAROUND'
        ? before.replace(/^.*?(\/\/+|\/\*+|#+|\*)\s*/, '') + word + after
        : after.replace(/\*\/.*/, '').replace(/^(\([^)]*\))?[\s:.!*)-]*(@\w+\s*$)?/, '');
    const rest = COMMENT_START.test(source.line(line)) && !after.includes('*/') ? continuation(source, line) : [];
    notes.set(line, {
      line,
      marker,
      text: [first.trim(), ...rest]
        .join(' ')
        .replace(/\*\/.*/, '')
        .trim()
        .slice(0, MAX_LENGTH),
    });
  }
  return [...notes.values()];
}
