import { randomBytes } from 'node:crypto';
import { mkdtempSync } from 'node:fs';
import { join } from 'node:path';
import { enginesFolder } from './records';

/** macOS's limit. Linux allows four bytes more, and both cut a longer path off. */
const MAX_SOCKET_PATH_BYTES = 103;

/** A name that nothing has had before, in a folder that only the user can enter. */
export function newAddress(): string {
  if (process.platform === 'win32') return `\\\\.\\pipe\\deckhand-${randomBytes(16).toString('hex')}`;
  const name = `${randomBytes(4).toString('hex')}.sock`;
  const inDataFolder = join(enginesFolder(), name);
  if (Buffer.byteLength(inDataFolder) <= MAX_SOCKET_PATH_BYTES) return inDataFolder;
  // Not the user's temporary folder, whose own path is long on macOS.
  return join(mkdtempSync('/tmp/deckhand-'), name);
}
