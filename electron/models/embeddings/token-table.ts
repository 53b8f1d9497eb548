import { type Database, sharedDatabase, sql } from '@/platform/storage/sqlite';
import { sha256 } from '@/platform/text/sha256';
import type { Model } from './model-files';

const migrations = ['CREATE TABLE tokens (token TEXT PRIMARY KEY, scale REAL NOT NULL, bytes BLOB NOT NULL)'];

/** A token's vector is its bytes times its scale. */
export interface TokenRow {
  scale: number;
  bytes: Int8Array;
}

const tables = new Map<string, () => Database>();

/**
 * Rows are read as they are needed, so that all processes share the table through the system's file cache.
 * One that was found damaged gives way to an empty one.
 */
export function openTokenTable(model: string): Database {
  const name = `models/${sha256(model).slice(0, 16)}.db`;
  const open = tables.get(model) ?? sharedDatabase(name, { migrations });
  tables.set(model, open);
  const table = open();
  table.pragma('cache_size = -256');
  return table;
}

/** Zero while the table is empty. */
export function widthOf(table: Database): number {
  return sql<number>(table, 'SELECT length(bytes) FROM tokens LIMIT 1').pluck().get() ?? 0;
}

export function isDownloaded(model: string): boolean {
  try {
    return widthOf(openTokenTable(model)) > 0;
  } catch {
    return false;
  }
}

export function rowOf(table: Database, token: string): TokenRow | undefined {
  const row = sql<{ scale: number; bytes: Buffer }>(table, 'SELECT scale, bytes FROM tokens WHERE token = ?').get(
    token,
  );
  return row && { scale: row.scale, bytes: new Int8Array(row.bytes) };
}

/** Takes the mean row from each, since what all tokens share makes any two texts look alike. */
export function storeTokens(table: Database, { tokens, values, width }: Model): void {
  const valuesOf = (row: number): Float32Array => values.subarray(row * width, (row + 1) * width);
  const mean = new Float64Array(width);
  for (const row of tokens.keys())
    valuesOf(row).forEach((value, at) => (mean[at] = (mean[at] ?? 0) + value / tokens.length));

  function store(token: string, row: number): void {
    const centred = valuesOf(row).map((value, at) => value - (mean[at] ?? 0));
    const scale = centred.reduce((most, value) => Math.max(most, Math.abs(value)), 0) / 127;
    const bytes = new Int8Array(centred.map((value) => Math.round(value / scale)));
    sql(table, 'REPLACE INTO tokens (token, scale, bytes) VALUES (?, ?, ?)').run(token, scale, bytes);
  }
  table.transaction(() => tokens.forEach(store)).immediate();
  table.pragma('wal_checkpoint(TRUNCATE)');
}
