import type { Command } from 'commander';
import { VERSION } from '@shared/version';
import { printError } from './terminal/output';

/** Runs a command tree. A failure prints its message, next step and code, and exits with 1. */
export function run(program: Command): void {
  program
    .version(VERSION)
    .parseAsync()
    .catch((error: unknown) => {
      printError(error);
      process.exit(1);
    });
}
