import { excerpt } from '@/platform/text/excerpt';
import type { Project } from './project';
import type { TestFailure } from './recipe';
import { firstLocation } from './source-locations';

const MESSAGE_LENGTH = 1200;
const STACK_FRAME = /^\s+at .*(:\d+\)?|\(<anonymous>\)|\(Native Method\))$\n?/gm;

export function failure(project: Project, test_id: string, message: string, trace = message): TestFailure {
  const text = excerpt(message.slice(0, 20_000).replace(STACK_FRAME, '').trim(), MESSAGE_LENGTH);
  return { test_id: excerpt(test_id, 500), ...firstLocation(project, trace), message: text };
}

export const linesLike = (text: string, pattern: RegExp): string =>
  text.match(new RegExp(pattern, 'gm'))?.join('\n') ?? '';

/** Python prints the innermost frame last, and the error below it. Pytest marks the error's lines with an E. */
export function pythonFailure(project: Project, test_id: string, traceback: string): TestFailure {
  const marked = linesLike(traceback, /^E .*/).replace(/^E {1,3}/gm, '');
  const belowFrames = traceback.split(/^ {2}File ".*\n(?: {4}.*\n)*/m).at(-1) ?? '';
  const frames = traceback.replace(/^E? +File "(.*)", line (\d+)/gm, '$1:$2').split('\n');
  return failure(project, test_id, marked || belowFrames, frames.toReversed().join('\n'));
}

/** What Vitest prints under a heading: the message, then frames that start with an arrow. */
export function vitestFailure(project: Project, test_id: string, printed: string): TestFailure {
  return failure(project, test_id, printed.split(/^ ❯ /m, 1)[0] ?? '', printed);
}
