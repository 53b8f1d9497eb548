import { closeSync, fsyncSync, openSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { DeckhandError } from '@shared/errors';
import type { Project } from '@shared/memory';
import { VERSION } from '@shared/version';
import { realDataFolder, realLocation } from '@/platform/files/confine';
import { isInside } from '@/platform/files/paths';
import { writeTarget } from '@/platform/files/text-files';
import { type HandoffRow, statement, toHandoff } from '../store';

export const EXPORT_FORMAT = 'handoff-export';
export const EXPORT_VERSION = 1;

const BATCH_SIZE = 500;

/** Python before 3.11, which Handoff supports, cannot read `Z`. */
const withOffset = (time: string): string => time.replace(/Z$/, '+00:00');

const line = (value: object): string => `${JSON.stringify(value)}\n`;

/** Handoff's JSON Lines format, in pieces, so that no more than one is in memory. */
export function* exportText(projects: Project[]): Generator<string> {
  const exported_at = withOffset(new Date().toISOString());
  yield line({ format: EXPORT_FORMAT, version: EXPORT_VERSION, deckhand: VERSION, exported_at });
  const batch = statement<HandoffRow>(
    `SELECT * FROM handoffs WHERE project_id = ? AND position > ? ORDER BY position LIMIT ${BATCH_SIZE}`,
  );
  for (const { id, key, name, root } of projects) {
    for (let rows = batch.all(id, -1); rows.length > 0; rows = batch.all(id, rows.at(-1)?.position)) {
      const lines = rows.map(toHandoff).map(({ project_id: _local, ...handoff }) => {
        return line({ project: { key, name, root }, ...handoff, created_at: withOffset(handoff.created_at) });
      });
      yield lines.join('');
    }
  }
}

/** Readable by this user alone. An export that fails leaves an earlier file as it was. */
export function exportToFile(projects: Project[], file: string): void {
  const target = writeTarget(file);
  if (isInside(realDataFolder(), realLocation(target))) {
    throw new DeckhandError('invalid_path', `${file} is among Deckhand's own data.`, 'Export to another folder.');
  }
  const partial = `${target}.${process.pid}.partial`;
  const descriptor = openSync(partial, 'wx', 0o600);
  try {
    try {
      for (const text of exportText(projects)) writeFileSync(descriptor, text);
      fsyncSync(descriptor);
    } finally {
      closeSync(descriptor);
    }
    renameSync(partial, target);
  } finally {
    rmSync(partial, { force: true });
  }
}
