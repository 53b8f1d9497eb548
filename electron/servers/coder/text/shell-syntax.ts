import { execFile } from 'node:child_process';
import { DeckhandError } from '@shared/errors';
import type { SyntaxProblem } from '@/code-index/language-kit/symbols';
import { findProgram } from '../commands/programs';

const TIME_LIMIT_MS = 5000;
const OTHER_SHELL = /^#!(?!.*\b(ba|da)?sh\b)/;

/** Has bash parse a script, which runs none of it. Undefined for a script in another shell's language. */
export async function shellProblems(text: string): Promise<SyntaxProblem[] | undefined> {
  const bash = findProgram('bash', process.env);
  if (!bash) throw new DeckhandError('tool_not_installed', 'shell_syntax needs bash.', 'Put bash on PATH.');
  if (OTHER_SHELL.test(text)) return undefined;
  // A script's own `shopt -s extglob` is not run either.
  const args = ['-n', '-O', 'extglob'];
  const options = { env: { LC_ALL: 'C' }, timeout: TIME_LIMIT_MS, windowsHide: true };
  return new Promise((resolve) => {
    const child = execFile(bash, args, options, (error, _stdout, stderr) => {
      const [, line, message] = /: line (\d+): (?!warning:)(.*)/.exec(stderr) ?? [];
      resolve(message ? [{ line: Number(line), column: 1, message }] : error ? undefined : []);
    });
    // Bash stops reading at the first error.
    child.stdin?.on('error', () => {}).end(text);
  });
}
