import * as z from 'zod';
import { INTERRUPTED, type Shortfall } from '@shared/shortfall';
import { defineTool, type ToolContext } from '../../host/tool';
import { existingFolder } from '../common/locations';
import { approvalDetail } from './approval-detail';
import type { Command } from './command';
import { commandEnvironment, withVariables } from './environment';
import { envField, MAX_TIMEOUT_MS, processFields } from './process-fields';
import { runCommand, startCommand } from './session-commands';
import { chooseShell, shellInvocation } from './shell';
import { failureOf, outputEnd } from './shortfall';
import { waitForOutput } from './wait-for-output';

const DEFAULT_TIMEOUT_MS = 30_000;
/** Long enough to report a mistyped background command in the same reply. */
const FIRST_OUTPUT_MS = 300;

const input = z.object({
  command: z.string().min(1).max(100_000),
  cwd: z.string().optional().describe('A folder in the workspace; the root if omitted'),
  timeout_ms: z.number().int().min(1).max(MAX_TIMEOUT_MS).optional().meta({
    default: DEFAULT_TIMEOUT_MS,
    description: 'Then all its processes are ended. No default in the background',
  }),
  env: envField,
  stdin: z.string().optional().describe('Closed after this text, unless in the background'),
  shell: z.string().optional().describe('Such as bash or pwsh'),
  background: z.boolean().default(false).describe('Return a process_id for process_manage without waiting'),
});

function answerOf(command: Command, { reportShortfall }: ToolContext): object {
  const failure = failureOf(command);
  if (failure) reportShortfall(failure);
  return processFields(command);
}

async function outcomeOf(command: Command, { session }: ToolContext): Promise<Shortfall | undefined> {
  await command.exited;
  return command.wasStopped && session.closed.aborted
    ? { ...INTERRUPTED, output: outputEnd(command) }
    : failureOf(command);
}

export const terminalExec = defineTool({
  name: 'terminal_exec',
  description:
    'Run a shell command in the workspace. Returns the exit code and the head and tail of its output. ' +
    'Use background for servers, watchers and interactive programs.',
  keywords: `run, docker, pip, npm, yarn, pnpm, curl, launch, terminal, bash, powershell, cli, script,
    install, dependencies, deploy, environment, execute, chmod, serve, migrate, sudo, ssh, kubectl,
    command line, install packages, start server, run command, run script, run program,
    environment variables, start container, start database, add dependency, disk space, start script,
    start app, run locally, start process, start in background`.split(/,\s+/),
  input,
  example: { command: 'npm install', timeout_ms: 120_000 },
  effect: 'guarded',
  runsPrograms: true,
  async intent({ command, cwd, env, stdin, shell, background }, context) {
    const { root } = await context.workspace();
    const folder = existingFolder(root, cwd);
    const others = { shell: shell || undefined, env, stdin, background: background || undefined };
    return { effect: 'guarded', detail: approvalDetail(command, root, folder, others) };
  },
  availability(_workspace, { options }) {
    return {
      available: true,
      note: `Runs commands in ${options.shell ?? chooseShell(undefined, withVariables(process.env))}`,
    };
  },
  async run({ command: line, timeout_ms, stdin, ...given }, context) {
    const cwd = existingFolder((await context.workspace()).root, given.cwd);
    const base = await commandEnvironment();
    const shell = chooseShell(given.shell || context.session.options.shell, base);
    const spec = { ...shellInvocation(shell, line), line, cwd, env: withVariables(base, given.env) };
    if (!given.background) {
      return answerOf(await runCommand(context, spec, { timeoutMs: timeout_ms ?? DEFAULT_TIMEOUT_MS, stdin }), context);
    }
    const command = startCommand(context, spec);
    if (stdin) command.child.stdin.write(stdin);
    if (timeout_ms) void command.stopAfter(timeout_ms);
    await waitForOutput(command, FIRST_OUTPUT_MS, context.signal);
    if (context.signal.aborted) await command.stop();
    context.continuesAs(outcomeOf(command, context));
    return answerOf(command, context);
  },
});
