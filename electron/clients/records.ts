import { existsSync, readdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import type { Choices, Site } from '@shared/contract/clients';
import { DeckhandError } from '@shared/errors';
import { dataPath, ensurePrivateParent } from '@/platform/files/paths';
import { readExactText, writeTextAtomically } from '@/platform/files/text-files';
import { sha256 } from '@/platform/text/sha256';
import type { ClientFiles } from './common/client-description';

const FORMAT_VERSION = 1;

/** Tells a missing file from an empty one. */
export function fingerprintOf(text: string | undefined): string {
  return text === undefined ? 'missing' : sha256(text);
}

export function readRecord<Value>(path: string): Value | undefined {
  const text = readExactText(path);
  if (text === undefined) return undefined;
  let record: { version: number; value: Value };
  try {
    record = JSON.parse(text);
  } catch {
    throw new DeckhandError('RECORD_DAMAGED', `${path} is damaged.`, 'Delete it, then try again.');
  }
  if (record.version <= FORMAT_VERSION) return record.value;
  throw new DeckhandError('DATA_TOO_NEW', `${path} was written by a newer Deckhand.`, 'Update Deckhand.');
}

/** Undefined deletes the record. */
export function writeRecord(path: string, value: unknown): void {
  if (value === undefined) return rmSync(path, { force: true });
  ensurePrivateParent(path);
  writeTextAtomically(path, JSON.stringify({ version: FORMAT_VERSION, value }), 0o600);
}

/** One file for each key, so that processes working on different clients never collide. */
class Records<Value> {
  constructor(private readonly name: string) {}

  get folder(): string {
    return dataPath('clients', this.name);
  }

  get(key: string): Value | undefined {
    return readRecord(this.pathOf(key));
  }

  set(key: string, value: Value | undefined): void {
    writeRecord(this.pathOf(key), value);
  }

  all(): Value[] {
    const names = existsSync(this.folder) ? readdirSync(this.folder).filter((name) => name.endsWith('.json')) : [];
    return names.flatMap((name) => readRecord<Value>(join(this.folder, name)) ?? []);
  }

  private pathOf(key: string): string {
    return join(this.folder, `${fingerprintOf(key).slice(0, 16)}.json`);
  }
}

/** What the user set up. It shows that an entry has gone, and lets a repair bring back the same. */
export interface Install {
  site: Site;
  choices: Choices;
  /** Set once the entry has been given a timeout that suits long calls. */
  hasTimeout?: true;
  /** Set once it was set up by a version whose hooks record sessions. */
  knowsSessions?: true;
  /** The user's files as they were at each set-up, since a variable or a new file can move a client on to others. */
  places?: ClientFiles[];
}

/** What an edited file cannot tell: whether it, or an empty container in it, was there before us. */
export interface Original {
  /** The file, folded and without our parts; absent if we created it. */
  text?: string | undefined;
  /** The fingerprint of the file with our parts cut out. While that matches, `text` is still the truth. */
  residue: string;
}

/** By `siteKey`. */
export const installs = new Records<Install>('installs');
/** By real path. */
export const originals = new Records<Original>('originals');
/** By path. */
export const createdFolders = new Records<true>('folders');
