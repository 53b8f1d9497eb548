import { sql } from '@/platform/storage/sqlite';
import { isTestPath } from '@/platform/text/test-paths';
import type { FileFacts } from './facts';
import { openIndex } from './index-store';
import type { IndexedSymbol, LanguageId } from './language-kit/symbols';

export interface IndexedFile {
  path: string;
  type: 'code' | 'project-docs';
  language: LanguageId | null;
  lines: number;
  size: number;
  isTest: boolean;
  syntaxErrors: number;
  /** The file's own comment. */
  doc: string;
  /** Changes whenever the file does. */
  stamp: string;
}

export interface SkippedFile {
  path: string;
  reason: string;
}

/** The project's own files, as opposed to the generated documents. */
export const SOURCE_DETAILS = `files JOIN details ON file = id WHERE type IN ('code', 'project-docs') ORDER BY path`;

export function listFiles(root: string): IndexedFile[] {
  const columns = 'path, type, language, lines, size, syntax_errors AS syntaxErrors, doc, stamp';
  const files = sql<IndexedFile>(openIndex(root), `SELECT ${columns} FROM ${SOURCE_DETAILS}`).all();
  for (const file of files) file.isTest = isTestPath(file.path);
  return files;
}

export function skippedFiles(root: string): SkippedFile[] {
  const query = `SELECT path, skipped AS reason FROM files WHERE skipped IS NOT NULL
    UNION ALL SELECT path, reason FROM unlisted ORDER BY path`;
  return sql<SkippedFile>(openIndex(root), query).all();
}

export function symbolsOf(root: string, path: string): IndexedSymbol[] {
  const query = 'SELECT symbols FROM files JOIN outlines ON file = id WHERE path = ?';
  return JSON.parse(sql<string>(openIndex(root), query).pluck().get(path) ?? '[]');
}

export function fileFacts(root: string): Map<string, FileFacts> {
  const rows = sql<{ path: string; facts: string }>(openIndex(root), `SELECT path, facts FROM ${SOURCE_DETAILS}`).all();
  return new Map(rows.map(({ path, facts }) => [path, JSON.parse(facts)]));
}
