import type { Command } from 'commander';

/** A hook delays every session and every turn, so it starts without the command tree. */
export async function runHookOr(loadCommands: () => Promise<Command>): Promise<void> {
  const [command, ...rest] = process.argv.slice(2);
  if (command === 'hook' && !rest.some((argument) => argument === '--help' || argument === '-h')) {
    return (await import('@/clients/hooks/run-hook')).runHook(rest[0], rest[1], rest[2]);
  }
  (await import('./run')).run(await loadCommands());
}
