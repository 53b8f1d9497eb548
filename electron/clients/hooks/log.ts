import { appendFileSync, renameSync, statSync } from 'node:fs';
import { messageOf } from '@shared/errors';
import { dataPath, ensurePrivateParent } from '@/platform/files/paths';

const MAX_LOG_BYTES = 256 * 1024;

/** Clients hide a hook's stderr, so problems also go to `hooks.log`. Never throws. */
export function logProblem(error: unknown): undefined {
  const line = `${process.argv.slice(2).join(' ')}: ${messageOf(error)}`;
  console.error(line);
  try {
    const file = dataPath('hooks.log');
    ensurePrivateParent(file);
    if ((statSync(file, { throwIfNoEntry: false })?.size ?? 0) > MAX_LOG_BYTES) renameSync(file, `${file}.1`);
    appendFileSync(file, `${new Date().toISOString()} ${line}\n`, { mode: 0o600 });
  } catch {
    // The disk is the problem, and stderr has the message.
  }
}
