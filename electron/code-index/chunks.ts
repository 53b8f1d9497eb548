import { posix } from 'node:path';
import { declarationsIn, type Landmark, headingsIn } from './landmarks';
import type { ParsedSource } from './language-kit/symbols';
import { standsForFolder } from './languages';
import type { ListedFile } from './walk';

export interface Chunk {
  section: string;
  startLine: number;
  endLine: number;
  text: string;
  /** The few words that say what it is for, to be embedded. Empty where a long symbol goes on. */
  summary: string;
  defines: Landmark[];
}

const MAX_LINES = 60;
/** Keeps a file of very short lines from flooding the index. */
const MAX_CHUNKS = 2 ** 13;
const SUMMARY_LENGTH = 240;

function landmarksOf({ path, type }: ListedFile, lines: string[], parsed: ParsedSource | undefined): Landmark[] {
  if (type !== 'code') return headingsIn(path, lines);
  const declared = parsed?.symbols.length ? symbolsIn(parsed) : declarationsIn(lines);
  return parsed && standsForFolder(path)
    ? [...reExportsIn(parsed), ...declared].sort((a, b) => a.line - b.line)
    : declared;
}

/** A folder's entry file is where its users meet the names that it passes on. */
function reExportsIn({ imports }: ParsedSource): Landmark[] {
  return imports.flatMap(({ names, line }) =>
    names.map((name) => ({ name, title: name, line, doc: '', opens: false, weight: 1 })),
  );
}

function symbolsIn(parsed: ParsedSource): Landmark[] {
  let functionEnd = 0;
  return parsed.symbols.map(({ name, qualifiedName, kind, docLine, endLine, doc, exported }) => {
    const isLocal = endLine <= functionEnd;
    const isFunction = kind === 'function' || kind === 'method';
    if (isFunction && !isLocal) functionEnd = endLine;
    const isMinor = isLocal || kind === 'impl' || ['constant', 'variable', 'property'].includes(kind);
    const opens = !isLocal && (!isMinor || endLine - docLine >= 3);
    return {
      name,
      title: qualifiedName,
      line: docLine,
      doc,
      opens,
      weight: (isMinor ? 1 : isFunction ? 2 : 4) + Number(exported),
    };
  });
}

/** Cuts a file at its symbols or headings. */
export function chunkFile(
  file: ListedFile,
  lines: string[],
  parsed: ParsedSource | undefined,
  landmarks = landmarksOf(file, lines, parsed),
): Chunk[] {
  const top = { name: '', title: posix.basename(file.path), line: 1, doc: parsed?.doc ?? '', opens: true, weight: 0 };
  const blocks: { head: Landmark; defines: Landmark[] }[] = [{ head: top, defines: [] }];
  for (const landmark of landmarks) {
    const last = blocks.at(-1);
    if (last?.head === top && landmark.line === 1 && landmark.opens) last.head = landmark;
    else if (landmark.opens && landmark.line > (last?.head.line ?? 0) && blocks.length < MAX_CHUNKS / 2) {
      blocks.push({ head: landmark, defines: [] });
    }
    blocks.at(-1)?.defines.push(landmark);
  }

  const chunks: Chunk[] = [];
  const maxLines = Math.max(MAX_LINES, Math.ceil(lines.length / (MAX_CHUNKS / 2)));
  for (const [position, { head, defines }] of blocks.entries()) {
    let last = (blocks[position + 1]?.head.line ?? lines.length + 1) - 1;
    while (last >= head.line && !lines[last - 1]?.trim()) last -= 1;
    const length = last - head.line + 1;
    const step = Math.ceil(length / Math.ceil(length / maxLines));
    for (let startLine = head.line; startLine <= last; startLine += step) {
      const endLine = Math.min(last, startLine + step - 1);
      const text = lines.slice(startLine - 1, endLine).join('\n');
      const about = (head.doc || (head === top && parsed ? '' : text)).slice(0, SUMMARY_LENGTH);
      const summary = startLine === head.line && about ? about : '';
      chunks.push({
        section: head.title,
        startLine,
        endLine,
        text,
        summary,
        defines: defines.filter(({ line }) => line >= startLine && line <= endLine),
      });
    }
  }
  return chunks;
}
