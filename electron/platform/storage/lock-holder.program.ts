// Holds the lock that its argument names, until it or its parent ends.
import { describeError } from '@shared/errors';
import { exitWithParent } from '../processes/children';
import type { LockReply } from '../processes/lock-in-child';
import { takeLockSync } from './process-lock';

function take(name: string): LockReply {
  try {
    takeLockSync(name);
    return {};
  } catch (error) {
    return { error: describeError(error) };
  }
}

exitWithParent();
process.send?.(take(process.argv[2] ?? ''));
