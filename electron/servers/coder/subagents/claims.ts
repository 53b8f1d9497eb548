import { readFileSync, statSync } from 'node:fs';
import { confine } from '@/platform/files/confine';

const MAX_COUNTED_BYTES = 8 * 1024 * 1024;
const MAX_CLAIMS = 200;
const FILE_AND_LINE = /^((?:[\p{L}\p{N}_.@-]*\/)*[\p{L}\p{N}_.@-]*\.[A-Za-z]\w{0,9})(?::L?(\d+)(?:-L?(\d+)|:\d+)?)?$/u;

export interface Verification {
  checked: number;
  /** Cited files that do not exist, or lines past their end. */
  unsupported: string[];
}

function holds(root: string, path: string, line: number): boolean {
  try {
    const location = confine(root, path);
    const stats = statSync(location);
    return (
      !line ||
      !stats.isFile() ||
      stats.size > MAX_COUNTED_BYTES ||
      readFileSync(location, 'latin1')
        .replace(/\r?\n$/, '')
        .split(/\r\n?|\n/).length >= line
    );
  } catch {
    return false;
  }
}

/** Checks each `folder/file.ext` and `file.ext:line` in a report. A bare `name.ext` may as well be code. */
export function verifyClaims(root: string, report: string): Verification {
  const words = new Set(
    report
      .split(/[\s`'"()[\]*,;<>]+/)
      .filter((word) => word.length < 300)
      .map((word) => word.replace(/[.:!?]+$/, '')),
  );
  const claims = [...words]
    .flatMap((word) => {
      const [, path, first, line = first] = FILE_AND_LINE.exec(word) ?? [];
      return path && (line || path.includes('/')) ? [{ word, path, line: Number(line ?? 0) }] : [];
    })
    .slice(0, MAX_CLAIMS);
  return {
    checked: claims.length,
    unsupported: claims.filter(({ path, line }) => !holds(root, path, line)).map(({ word }) => word),
  };
}
