import { describeError, failure, systemCodeOf } from '@shared/errors';
import { lazy } from '@shared/lazy';

/** A reader that has had enough, such as `head`, is no failure. */
export const standardOutput = lazy(() =>
  process.stdout.on('error', (error) => {
    if (systemCodeOf(error) === 'EPIPE') process.exit();
    console.error(`Error: the output could not be written: ${error.message}`);
    process.exit(1);
  }),
);

export function print(text: string): void {
  standardOutput().write(`${text}\n`);
}

/** Neither a model nor a file may drive the terminal. */
export const printable = (text: string): string => text.replace(/[^\P{Cc}\n\t]/gu, ' ');

export function printJson(value: unknown): void {
  print(JSON.stringify(value, null, 2));
}

let errorFormat: 'text' | 'json' | 'json-on-stderr' = process.argv.includes('--json') ? 'json' : 'text';

/** Servers report a failed start as JSON, and never on stdout, which is the protocol's. */
export function reportErrorsAsServer(): void {
  errorFormat = 'json-on-stderr';
}

export function printError(error: unknown): void {
  if (errorFormat === 'json') return printJson(failure(error));
  const { code, message, action } = describeError(error);
  const text =
    errorFormat === 'text' ? `Error: ${message}\n${action} (${code})` : JSON.stringify(failure(error), null, 2);
  process.stderr.write(`${text}\n`);
}
