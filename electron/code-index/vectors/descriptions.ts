import { isTestPath } from '@/platform/text/test-paths';
import { spacedWords } from '../words/terms';

const FILE_WORDS = 64;
const FILE_DOC_WORDS = 24;
const CHUNK_WORDS = 28;

/** The position under which the vector of a whole file is stored. */
const WHOLE_FILE = -1;

export interface Description {
  position: number;
  text: string;
}

/**
 * What is embedded for a file: a few plain words about it, and about each of its chunks. Code would drown
 * what names and comments say. Tests get only the first.
 */
export function describeFile(
  path: string,
  doc: string,
  chunks: { position: number; section: string; summary: string }[],
): Description[] {
  const place = spacedWords(
    path
      .replace(/\.\w+$/, '')
      .split('/')
      .slice(-2)
      .join(' '),
  );
  const about = spacedWords(doc).slice(0, FILE_DOC_WORDS);
  const names = new Set(chunks.flatMap(({ section }) => spacedWords(section)));
  const whole = { position: WHOLE_FILE, text: [...place, ...about, ...names].slice(0, FILE_WORDS).join(' ') };
  if (isTestPath(path)) return [whole];
  const parts = chunks
    .filter(({ summary }) => summary)
    .map(({ position, section, summary }) => ({
      position,
      text: [...new Set(spacedWords(`${section} ${summary}`))].slice(0, CHUNK_WORDS).join(' '),
    }));
  return [whole, ...parts];
}
