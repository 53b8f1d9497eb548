import { createRequire } from 'node:module';
import type { Command } from 'commander';

/** A hook delays every session and every turn, so it starts without the command tree. */
export async function runHookOr(loadCommands: () => Promise<Command>): Promise<void> {
  const [command, ...rest] = process.argv.slice(2);
  if (command === 'hook' && !rest.some((argument) => argument === '--help' || argument === '-h')) {
    return createRequire(import.meta.filename)('./hook.cjs') as void;
  }
  (await import('./run')).run(await loadCommands());
}
