import { Command } from 'commander';
import { collect, wholeNumber } from './options';

function sessionsCommand(): Command {
  const load = () => import('./commands/sessions/read');
  const manage = () => import('./commands/sessions/manage');
  const sessions = new Command('sessions').description('see what agents did with their own tools');
  sessions
    .command('list', { isDefault: true })
    .description('list the recorded sessions, newest first')
    .option('--here', 'only those of this project')
    .option('--search <words>', 'only those with all of these words')
    .option('--limit <n>', 'how many (default: 20, or 1,000 with --json)', wholeNumber)
    .option('--json', 'print JSON')
    .action(async (options) => (await load()).list(options));
  sessions
    .command('show <id>')
    .description("show a session's turns: requests, commands, files and last words")
    .option('--json', 'print JSON')
    .action(async (id, options) => (await load()).show(id, options));
  sessions
    .command('diff <id>')
    .description('show what a session changed, with secrets masked')
    .option('--turn <n>', 'only this turn', wholeNumber)
    .option('--file <path>', 'only this file or folder; may be repeated', collect)
    .option('--each', 'show every change apart, in order')
    .option('--json', 'print JSON')
    .action(async (id, options) => (await import('./commands/sessions/rewind')).diff(id, options));
  sessions
    .command('erase <id>')
    .description('erase a session and its checkpoints for good')
    .option('-y, --yes', 'do not ask')
    .action(async (id, options) => (await manage()).erase(id, options));
  sessions
    .command('off [dir]')
    .description('stop recording sessions and taking checkpoints in a workspace')
    .action(async (dir) => (await manage()).setRecording(dir, false));
  sessions
    .command('on [dir]')
    .description('record them there again')
    .action(async (dir) => (await manage()).setRecording(dir, true));
  return sessions;
}

export function addSessionCommands(program: Command): void {
  program.addCommand(sessionsCommand());
  program
    .command('rewind <id>')
    .description("take back a session's changes to the files, and keep everyone else's")
    .option('--turn <n>', 'only this turn and those after it', wholeNumber)
    .option('--file <path>', 'only this file or folder; may be repeated', collect)
    .option('--doubtful', "also take back changes that may not be the session's")
    .option('--overwrite', 'put files in conflict back too, over the later work')
    .option('--undo', "undo the session's latest rewind")
    .option('--dry-run', 'show the diff, and change nothing')
    .option('-y, --yes', 'do not ask')
    .option('--json', 'print JSON')
    .action(async (id, options) => (await import('./commands/sessions/rewind')).rewind(id, options));
  program
    .command('continue [id]')
    .description("start a client with a session's account as its first prompt")
    .option('--in <client>', 'claude, codex, gemini, copilot or opencode; for an editor the account is printed')
    .option('--print', 'only print the account')
    .action(async (id, options) => (await import('./commands/continue')).continueIn(id, options));
}
