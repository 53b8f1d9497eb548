import { isUtf8 } from 'node:buffer';
import { closeSync, openSync, readFileSync, readSync } from 'node:fs';
import { join } from 'node:path';
import { messageOf, systemCodeOf } from '@shared/errors';
import { maskSecrets } from '@shared/mask-secrets';
import { decodeText } from '@/platform/files/text-files';
import { maskFile } from '@/platform/secrets/mask-file';
import { ENV_TEMPLATE } from '@/platform/secrets/secret-files';
import { type Chunk, chunkFile } from './chunks';
import { extractFileFacts } from './facts';
import { linksOf } from './facts/links';
import { frontMatterLength } from './landmarks';
import { PARSED_EXTENSIONS } from './languages';
import { cellLandmarks, type Cells, cellsOf, inPlace, isNotebook } from './notebook';
import { parseSource } from './parse/parse';
import { verdictOn } from './parse/verdict';
import { type Postings, postingsOf } from './postings';
import type { ListedFile } from './walk';

const MAX_FILE_BYTES = 2 * 1024 * 1024;
/** Outputs count towards this, and only the cells towards the other. */
const MAX_NOTEBOOK_BYTES = 100 * 1024 * 1024;
const SOURCE_NAME = new RegExp(`\\.(${PARSED_EXTENSIONS.join('|')}|md|sql|ps1)$`, 'i');
/** Minified code and data dumps have lines far longer than this on average. */
const MAX_MEAN_LINE_LENGTH = 1000;

/** Ready to store, so that the one thread that writes has little else to do. */
export interface Analysis {
  language: string | null;
  lines: number;
  /** Its letters beyond ASCII could not be read. */
  notUtf8: boolean;
  syntaxErrors: number;
  doc: string;
  links: string;
  facts: string | null;
  names: string;
  symbols: string;
  chunks: Omit<Chunk, 'defines'>[];
  postings: Postings;
}

export type Outcome = { file: ListedFile } & ({ analysis: Analysis } | { skipped: string });

function startsAsBinary(location: string): boolean {
  const start = Buffer.alloc(8000);
  const descriptor = openSync(location, 'r');
  try {
    return decodeText(start.subarray(0, readSync(descriptor, start))).includes('\0');
  } finally {
    closeSync(descriptor);
  }
}

type Source = { text: string; notUtf8: boolean; cells?: Cells } | { skipped: string };

function readSource(root: string, { path, size }: ListedFile): Source {
  const location = join(root, path);
  // Nobody misses an image, but source that looks binary has to be named.
  const binary = { skipped: SOURCE_NAME.test(path) ? 'binary, or UTF-16 with no byte order mark' : 'binary' };
  const limit = isNotebook(path) ? MAX_NOTEBOOK_BYTES : MAX_FILE_BYTES;
  if (size > limit) return startsAsBinary(location) ? binary : { skipped: `larger than ${limit / 2 ** 20} MiB` };
  const bytes = readFileSync(location);
  const text = decodeText(bytes);
  if (text.includes('\0')) return binary;
  const notUtf8 = text.includes('\uFFFD') && !isUtf8(bytes);
  if (isNotebook(path)) {
    const cells = cellsOf(text);
    if (cells.places.length === 0 && !text.includes('"cells"')) return { skipped: 'not a Jupyter notebook' };
    return cells.text.length > MAX_FILE_BYTES
      ? { skipped: 'cells larger than 2 MiB' }
      : { text: cells.text, notUtf8, cells };
  }
  return {
    notUtf8,
    text: ENV_TEMPLATE.test(path)
      ? text.replace(/=("[^"]*"|'[^']*'|.*)/g, (value) => `=${value.replace(/[^\n]/g, '')}`)
      : text,
  };
}

async function analyseFile(root: string, file: ListedFile): Promise<Outcome> {
  const source = readSource(root, file);
  if ('skipped' in source) return { file, ...source };
  const { path, type } = file;
  const { cells, notUtf8 } = source;
  const { text, count: secrets } = maskFile(path, source.text);
  const lines = cells ? inPlace(cells, text) : text.split('\n');
  if (lines.at(-1) === '') lines.pop();
  const isMinified = type === 'code' && !cells && text.length > MAX_MEAN_LINE_LENGTH * (lines.length + 2);
  if (isMinified) return { file, skipped: 'minified' };

  // Masking can break the syntax, so the original is parsed and what comes out of it is masked.
  const parsed = await parseSource(path, source.text);
  if (parsed && secrets > 0) {
    const mask = (words: string): string => maskSecrets(words).text;
    parsed.doc = mask(parsed.doc);
    for (const symbol of parsed.symbols)
      Object.assign(symbol, { signature: mask(symbol.signature), doc: mask(symbol.doc) });
    for (const entry of parsed.imports) entry.specifier = mask(entry.specifier);
  }
  const symbols = parsed?.symbols ?? [];
  const isSource = type === 'code' || type === 'project-docs';
  // The front matter of a generated document is bookkeeping.
  const shown = isSource ? lines : lines.fill('', 0, frontMatterLength(lines));
  const chunks = chunkFile(file, shown, parsed, cells && cellLandmarks(cells, lines));
  const analysis: Analysis = {
    language: parsed?.language ?? null,
    lines: cells ? cells.places.length : lines.length,
    notUtf8,
    syntaxErrors: (await verdictOn(path, source.text, parsed?.errors ?? [])).errors.length,
    doc: parsed?.doc ?? '',
    links: JSON.stringify(linksOf(path, text, parsed)),
    facts: isSource ? JSON.stringify(extractFileFacts(path, text, parsed)) : null,
    names: symbols.map(({ qualifiedName }) => qualifiedName.toLowerCase()).join('\n'),
    symbols: JSON.stringify(symbols.map(({ start: _start, end: _end, ...symbol }) => symbol)),
    postings: postingsOf(chunks),
    chunks: chunks.map(({ defines: _defines, ...chunk }) => chunk),
  };
  return { file, analysis };
}

export async function analyseFiles(root: string, files: ListedFile[]): Promise<Outcome[]> {
  const outcomes: Outcome[] = [];
  for (const file of files) {
    // A failure may pass, so the file is left without a stamp and is tried again next time.
    const failed = (error: unknown): Outcome => ({
      file: { ...file, stamp: '' },
      skipped: `unreadable (${systemCodeOf(error) ?? messageOf(error)})`,
    });
    outcomes.push(await analyseFile(root, file).catch(failed));
  }
  return outcomes;
}
