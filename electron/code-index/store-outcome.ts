import { VERSION } from '@shared/version';
import { type Database, sql } from '@/platform/storage/sqlite';
import type { Outcome } from './analyse-file';
import { FACTS_VERSION } from './facts';
import { toBlob } from './index-store';

/** Ends each stored stamp, so that what another version analysed counts as changed. */
export const RECIPE = `/${VERSION}/${FACTS_VERSION}`;

export function storeOutcome(index: Database, outcome: Outcome): void {
  const { path, stamp, type, size } = outcome.file;
  sql(index, 'DELETE FROM files WHERE path = ?').run(path);
  const skipped = 'skipped' in outcome ? outcome.skipped : null;
  const insertFile = sql(
    index,
    'INSERT INTO files (path, stamp, type, size, skipped, not_utf8) VALUES (?, ?, ?, ?, ?, ?)',
  );
  const notUtf8 = Number('analysis' in outcome && outcome.analysis.notUtf8);
  const id = insertFile.run(path, stamp + RECIPE, type, size, skipped, notUtf8).lastInsertRowid;
  if ('skipped' in outcome) return;

  const { language, lines, syntaxErrors, doc, links, facts, names, symbols, postings, chunks } = outcome.analysis;
  sql(
    index,
    'INSERT INTO details (file, language, lines, syntax_errors, doc, links, facts) VALUES (?, ?, ?, ?, ?, ?, ?)',
  ).run(id, language, lines, syntaxErrors, doc, links, facts);
  sql(index, 'INSERT INTO outlines (file, names, symbols) VALUES (?, ?, ?)').run(id, names, symbols);
  sql(index, 'INSERT INTO postings (file, lengths, entries) VALUES (?, ?, ?)').run(
    id,
    toBlob(postings.lengths),
    toBlob(postings.entries),
  );
  const insertChunk = sql(
    index,
    'INSERT INTO chunks (file, position, section, start_line, end_line, summary, text) VALUES (?, ?, ?, ?, ?, ?, ?)',
  );
  for (const [position, { section, startLine, endLine, summary, text }] of chunks.entries()) {
    insertChunk.run(id, position, section, startLine, endLine, summary, text);
  }
}
