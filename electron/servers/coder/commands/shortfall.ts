import type { Shortfall } from '@shared/shortfall';
import { type Command, STREAMS } from './command';
import { statusFields, succeeded } from './process-fields';

/** Far more than the record keeps, so that a secret at the cut is whole when it is masked. */
const MASKED_BYTES = 16_000;

export function outputEnd(command: Command): string {
  const ends = STREAMS.map((name) => command[name].page(Math.max(0, command[name].length - MASKED_BYTES)).text);
  return ends
    .map((text) => text.trimEnd())
    .filter(Boolean)
    .join('\n');
}

/** How `command` failed, for the activity record. `what` words it, unless the command ran out of time. */
export function shortfallOf(command: Command, what?: Pick<Shortfall, 'code' | 'message'>): Shortfall {
  const exitCode = statusFields(command).exit_code ?? undefined;
  const cause: Shortfall = command.timedOut
    ? { code: 'timeout', message: 'The command ran out of time.' }
    : (what ?? { code: 'command_failed', message: `The command exited with code ${exitCode}.` });
  return { ...cause, exitCode, output: outputEnd(command) };
}

/** Undefined while it runs, if it succeeded, and if it was stopped on request. */
export function failureOf(command: Command): Shortfall | undefined {
  if (command.timedOut) return shortfallOf(command);
  return command.exitCode === undefined || command.wasStopped || succeeded(command) ? undefined : shortfallOf(command);
}
