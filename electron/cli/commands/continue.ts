import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { constants } from 'node:os';
import { DeckhandError, messageOf } from '@shared/errors';
import type { SessionSummary } from '@shared/sessions';
import { CLIENTS, clientById } from '@/clients/catalog';
import type { ClientDescription } from '@/clients/common/client-description';
import { CONTINUED_VARIABLE } from '@/clients/common/launch';
import { TERMINAL_CLIENTS, type TerminalClient, terminalLaunch } from '@/clients/terminal-clients';
import { childEnvironment } from '@/platform/processes/children';
import { findProgram } from '@/servers/coder/commands/programs';
import { continuation } from '@/servers/memory/recorded/continuation';
import { print, printable } from '../terminal/output';

interface ContinueOptions {
  in?: string | undefined;
  print?: boolean | undefined;
}

/** People know a terminal client by its program's name. */
const clientNamed = (name: string): ClientDescription =>
  CLIENTS.find(({ program }) => program === name) ?? clientById(name);

const notStarted = (message: string): DeckhandError =>
  new DeckhandError(
    'CLIENT_NOT_STARTED',
    message,
    'Put that right, or use --print and paste the text into the client.',
  );

/** Gives the terminal to the client until it ends, and returns its exit code as a shell would. */
async function runInTerminal(
  client: TerminalClient,
  { id, root: folder }: SessionSummary,
  prompt: string,
): Promise<number> {
  const file = findProgram(client.program, process.env);
  if (!file) throw notStarted(`${client.name} is not installed: there is no ${client.program} on PATH.`);
  if (!existsSync(folder)) throw notStarted(`The session's folder ${folder} has been moved or deleted.`);
  const { command, args } = terminalLaunch(client, file, prompt);
  // opencode believes PWD rather than its working folder.
  const env = { ...childEnvironment(), PWD: folder, [CONTINUED_VARIABLE]: id };
  const child = spawn(command, args, { cwd: folder, env, stdio: 'inherit' });
  // The terminal sends Ctrl+C to both of us, and the client may take it for less than a wish to quit.
  process.on('SIGINT', () => {});
  for (const signal of ['SIGTERM', 'SIGHUP'] as const) process.on(signal, () => child.kill(signal));
  await once(child, 'exit').catch((error) => {
    throw notStarted(`${file} could not be started: ${messageOf(error)}.`);
  });
  return child.signalCode ? 128 + constants.signals[child.signalCode] : (child.exitCode ?? 1);
}

export async function continueIn(id: string | undefined, options: ContinueOptions): Promise<void> {
  const named = options.in === undefined ? undefined : clientNamed(options.in);
  if (!named && !options.print) {
    const programs = TERMINAL_CLIENTS.map(({ program }) => program).join(', ');
    throw new DeckhandError(
      'invalid_arguments',
      'No client was named.',
      `Add --in with one of ${programs}, or --print.`,
    );
  }
  const { session, prompt } = await continuation(id, process.cwd());
  const terminal = options.print ? undefined : TERMINAL_CLIENTS.find((client) => client.id === named?.id);
  if (terminal) {
    process.exitCode = await runInTerminal(terminal, session, printable(prompt));
    return;
  }
  if (named && !options.print)
    console.error(`Open ${session.root} in ${named.name}, and paste this into a new chat:\n`);
  print(printable(prompt));
}
