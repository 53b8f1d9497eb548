import { DeckhandError } from '@shared/errors';
import { gitEnvironment, inertGit, INSTALL_GIT } from '@/platform/git/read-only-git';
import type { ToolContext } from '../../host/tool';
import type { Command } from '../commands/command';
import { commandEnvironment } from '../commands/environment';
import { processFields, succeeded } from '../commands/process-fields';
import { commandLine, findProgram } from '../commands/programs';
import { runCommand } from '../commands/session-commands';

/** Housekeeping and a file watcher would go on in the background after the call. */
const NO_SIDE_EFFECTS = ['gc.auto=0', 'maintenance.auto=false', 'core.fsmonitor='].flatMap((pair) => ['-c', pair]);

interface GitRun {
  folder: string;
  args: string[];
  timeoutMs: number;
  stdin?: string;
  readOnly?: boolean;
}

/** Runs git as a command whose output can be paged. */
export async function runGit(context: ToolContext, { folder, args, readOnly, ...limits }: GitRun): Promise<Command> {
  const base = await commandEnvironment();
  const file = findProgram('git', base);
  if (!file) throw new DeckhandError('git_unavailable', 'git was not found.', INSTALL_GIT);
  const call = readOnly
    ? await inertGit(folder, args, base)
    : { args: [...NO_SIDE_EFFECTS, ...args], env: gitEnvironment(base) };
  const spec = { file, args: ['-c', 'core.quotePath=false', ...call.args], env: call.env, cwd: folder };
  return runCommand(context, { ...spec, line: commandLine(['git', ...args]) }, limits);
}

export function requireSuccess(command: Command, action: string): Command {
  if (succeeded(command)) return command;
  throw new DeckhandError(
    command.timedOut ? 'timeout' : 'git_failed',
    `git ${action} ${command.timedOut ? 'ran out of time' : 'failed'}.`,
    command.timedOut ? 'Raise timeout_ms.' : 'Read stderr and stdout, remove the cause, and try again.',
    processFields(command),
  );
}
