import { DeckhandError, systemCodeOf } from '@shared/errors';
import { endCommands } from '@/platform/processes/reaper';
import { maskingOf } from '../../host/masked-answers';
import { perCaller } from '../../host/per-caller';
import type { Session } from '../../host/session';
import type { ToolContext } from '../../host/tool';
import { Command, type CommandSpec } from './command';
import { outputEnd } from './shortfall';

const MAX_ACTIVE = 32;
const KEPT_FINISHED = 32;
const KEPT_FINISHED_BYTES = 128 * 1024 * 1024;

interface Registry {
  label: string;
  lastId: number;
  commands: Map<number, Command>;
}

let sessionCount = 0;

const registryOf = perCaller<Registry>(
  () => ({ label: String((sessionCount += 1)), lastId: 0, commands: new Map() }),
  async (registry) => {
    const commands = [...registry.commands.values()];
    await Promise.all(commands.filter((command) => command.isActive).map((command) => command.stop()));
    for (const command of commands) command.discardOutput();
    if (commands.length > 0) await endCommands(registry.label);
  },
);

function forgetOldest({ commands }: Registry): void {
  let bytes = 0;
  const finished = [...commands.values()].filter((command) => !command.isActive).toReversed();
  for (const [index, command] of finished.entries()) {
    bytes += command.stdout.diskBytes + command.stderr.diskBytes;
    if (index < KEPT_FINISHED && bytes <= KEPT_FINISHED_BYTES) continue;
    command.discardOutput();
    command.release();
    commands.delete(command.id);
  }
}

export const commandsOf = (session: Session): Command[] => [...registryOf(session).commands.values()];

export function requireCommand(session: Session, id: number): Command {
  const command = registryOf(session).commands.get(id);
  if (command) return command;
  throw new DeckhandError(
    'process_not_found',
    `There is no process ${id}: it was never started here, or it ended and newer output took its place.`,
    'Call process_manage with action "list" to see the ids.',
  );
}

/** Starts a command that lives no longer than the client's connection. */
export function startCommand(context: ToolContext, spec: CommandSpec): Command {
  const { session, signal } = context;
  signal.throwIfAborted();
  session.closed.throwIfAborted();
  if (commandsOf(session).filter((command) => command.isActive).length >= MAX_ACTIVE) {
    throw new DeckhandError(
      'too_many_processes',
      `${MAX_ACTIVE} commands are already running.`,
      'Wait for one to end, or stop one with process_manage.',
    );
  }
  if ([...spec.args, ...Object.entries(spec.env).flat()].some((text) => text?.includes('\0'))) {
    throw new DeckhandError('invalid_arguments', 'A command cannot hold a NUL character.', 'Remove it.');
  }
  if (spec.verbatim && spec.cwd.startsWith('\\\\')) {
    throw new DeckhandError(
      'unsupported_folder',
      `cmd.exe cannot work in the network folder ${spec.cwd}, and would run this in the Windows folder instead.`,
      'Use a copy of the project on a local drive. For a folder in WSL, run Deckhand inside WSL.',
    );
  }
  const registry = registryOf(session);
  forgetOldest(registry);
  const id = (registry.lastId += 1);
  try {
    const command = new Command(id, spec, `${registry.label}/${id}`, maskingOf(context) !== undefined);
    registry.commands.set(id, command);
    return command;
  } catch (error) {
    if (!['E2BIG', 'ENAMETOOLONG'].includes(systemCodeOf(error) ?? '')) throw error;
    throw new DeckhandError('command_too_long', 'The command is too long for this system.', 'Put it in a script file.');
  }
}

/** Runs a command to its end. A time-out or a cancelled call ends all its processes. */
export async function runCommand(
  context: ToolContext,
  spec: CommandSpec,
  { timeoutMs, stdin }: { timeoutMs: number; stdin?: string | Buffer },
): Promise<Command> {
  const command = startCommand(context, spec);
  command.child.stdin.end(stdin);
  function stop(): void {
    // At once, since a server whose client has left may exit before the command does.
    context.reportShortfall({ code: 'cancelled', message: 'The call was cancelled.', output: outputEnd(command) });
    void command.stop();
  }
  context.signal.addEventListener('abort', stop);
  await command.stopAfter(timeoutMs);
  context.signal.removeEventListener('abort', stop);
  if (!context.signal.aborted) return command;
  throw new DeckhandError('cancelled', 'The call was cancelled and its command was ended.', 'Run it again if needed.');
}
