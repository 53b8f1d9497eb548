import type { ErrorCode } from './error-codes';

/** A failure as it crosses a process, MCP, HTTP or IPC boundary. */
export interface ErrorInfo {
  code: ErrorCode;
  message: string;
  /** What the reader should do next. */
  action: string;
  [detail: string]: unknown;
}

export interface Failure {
  ok: false;
  error: ErrorInfo;
}

export class DeckhandError extends Error {
  constructor(
    readonly code: ErrorCode,
    message: string,
    readonly action: string,
    readonly details: Record<string, unknown> = {},
  ) {
    super(message);
  }

  static from({ code, message, action, ...details }: ErrorInfo): DeckhandError {
    return new DeckhandError(code, message, action, details);
  }
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** The `code` of a system or SQLite error, such as `ENOENT`. */
export function systemCodeOf(error: unknown): string | undefined {
  const code = (error as { code?: unknown } | null | undefined)?.code;
  return typeof code === 'string' ? code : undefined;
}

const DISK_FULL = /^(ENOSPC|EDQUOT|SQLITE_(FULL|IOERR_SHMSIZE))/;
const NOT_PERMITTED = /^(EACCES|EPERM|EROFS|SQLITE_(READONLY|CANTOPEN|PERM))/;

/** Whether the cause is a full disk, or a place that may not be written. */
export function isUnwritable(error: unknown): boolean {
  return [DISK_FULL, NOT_PERMITTED].some((pattern) => pattern.test(systemCodeOf(error) ?? ''));
}

const SYSTEM_REMEDIES: [code: RegExp, action: string][] = [
  [
    /^SQLITE_(READONLY|CANTOPEN)/,
    "Check that Deckhand's data folder may be written and its disk has space, then try again.",
  ],
  [DISK_FULL, 'Free some disk space, then try again.'],
  [NOT_PERMITTED, 'Check that your user may read and write that location, then try again.'],
  [/^(EBUSY|SQLITE_BUSY)/, 'Another program is using the file. Try again in a moment.'],
  [/^(E[A-Z]+$|SQLITE_IOERR)/, 'Check the path and the disk it is on, then try again.'],
];

export function describeError(error: unknown): ErrorInfo {
  const message = messageOf(error);
  if (error instanceof DeckhandError) {
    return { code: error.code, message, action: error.action, ...error.details };
  }
  const code = systemCodeOf(error) ?? '';
  const remedy = SYSTEM_REMEDIES.find(([pattern]) => pattern.test(code));
  return remedy
    ? { code: 'io_error', message, action: remedy[1] }
    : { code: 'internal_error', message, action: 'Try again, and report it if it happens again.' };
}

export function failure(error: unknown): Failure {
  return { ok: false, error: describeError(error) };
}
