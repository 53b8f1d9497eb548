import { closeSync, createReadStream, openSync, readSync, statSync } from 'node:fs';
import { DeckhandError, messageOf } from '@shared/errors';
import { realDataFolder, realLocation } from '@/platform/files/confine';
import { isInside } from '@/platform/files/paths';
import { connect } from '@/platform/storage/sqlite-file';
import { parseJson } from '@/platform/text/strings';
import { EXPORT_FORMAT, EXPORT_VERSION } from './export';

/** One entry as a file has it, not yet checked; `value` is undefined if it is not JSON. */
export interface RawRecord {
  at: string;
  value: unknown;
}

const HANDOFF_DATABASE_VERSION = 4;
const MAX_LINE_LENGTH = 4_000_000;

const notImportable = (file: string, why: string): DeckhandError =>
  new DeckhandError(
    'invalid_import',
    `${file} cannot be imported: ${why}`,
    "Pass a file made by `handoff export`, or Handoff's memory.db.",
  );

const tooNew = (file: string): DeckhandError =>
  new DeckhandError('DATA_TOO_NEW', `${file} is in a newer format than this Deckhand reads.`, 'Update Deckhand.');

/** Splits on LF alone: Handoff writes other line separators unescaped. */
async function* linesOf(file: string, encoding: string): AsyncGenerator<string> {
  const decoder = new TextDecoder(encoding, { fatal: true });
  let unfinished = '';
  try {
    for await (const chunk of createReadStream(file)) {
      const [first, ...rest] = decoder.decode(chunk as Buffer, { stream: true }).split('\n');
      const lines = [unfinished + first, ...rest];
      unfinished = lines.pop() ?? '';
      if (unfinished.length > MAX_LINE_LENGTH) throw notImportable(file, 'it has a line of over 4 million characters.');
      yield* lines;
    }
  } catch (error) {
    throw error instanceof TypeError ? notImportable(file, 'it is not UTF-8 text.') : error;
  }
  yield unfinished;
}

async function* readExport(file: string, encoding: string): AsyncGenerator<RawRecord> {
  let number = 0;
  let hasHeader = false;
  for await (const line of linesOf(file, encoding)) {
    number += 1;
    if (!line.trim()) continue;
    const value = parseJson(line.trim());
    const { format, version } = (value ?? {}) as { format?: unknown; version?: unknown };
    // Exports that were joined together have several headers.
    if (format === EXPORT_FORMAT) {
      if (!Number.isInteger(version)) throw notImportable(file, 'its header has no whole-number version.');
      if (Number(version) > EXPORT_VERSION) throw tooNew(file);
      hasHeader = true;
    } else if (hasHeader) yield { at: `line ${number}`, value };
    else break;
  }
  if (!hasHeader) throw notImportable(file, `its first line is not a ${EXPORT_FORMAT} header.`);
}

/** Opens it where it is, since its newest rows may be only in the log beside it. */
function* readHandoffDatabase(file: string): Generator<RawRecord> {
  const database = connect(file, { readonly: true });
  try {
    if (Number(database.pragma('user_version', { simple: true })) > HANDOFF_DATABASE_VERSION) throw tooNew(file);
    const rows = database.prepare<[], Record<string, unknown>>(
      'SELECT handoffs.*, name, root FROM handoffs JOIN projects ON key = project_key ORDER BY id',
    );
    for (const { project_key: key, name, root, ...row } of rows.iterate()) {
      yield { at: `entry ${row.id}`, value: { ...row, project: { key, name, root } } };
    }
  } catch (error) {
    throw error instanceof DeckhandError
      ? error
      : notImportable(file, `it is not Handoff's database (${messageOf(error)}).`);
  } finally {
    database.close();
  }
}

export function readRecords(file: string): AsyncIterable<RawRecord> | Iterable<RawRecord> {
  if (!statSync(file, { throwIfNoEntry: false })?.isFile()) throw notImportable(file, 'there is no such file.');
  // Closing a database or its log index below would drop this process's locks on it.
  const location = realLocation(file);
  if (isInside(realDataFolder(), location) && /\.db(-shm)?$/.test(location)) {
    throw notImportable(file, "it is part of Deckhand's own data.");
  }
  const start = Buffer.alloc(16);
  const descriptor = openSync(file, 'r');
  readSync(descriptor, start);
  closeSync(descriptor);
  if (start.toString('latin1') === 'SQLite format 3\0') return readHandoffDatabase(file);
  // `handoff export > FILE` in Windows PowerShell writes UTF-16.
  return readExport(file, start.readUInt16LE() === 0xfeff ? 'utf-16le' : 'utf-8');
}
