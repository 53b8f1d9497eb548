import { Command, Option } from 'commander';
import { ACCESS_LEVELS } from '@shared/access';
import { coderCommands } from './coder-commands';
import { docsCommands } from './docs-commands';
import { hookCommand } from './hook-command';
import { memoryCommands } from './memory-commands';
import { modelCommands } from './model-commands';
import { wholeNumber } from './options';
import { serveCommand } from './serve-command';
import { addSessionCommands } from './session-commands';
import { addSetupCommands } from './setup-commands';
import { webCommands } from './web-commands';

// Each action imports its own code, so that no command pays for another's start-up.

function workspaceCommands(): Command {
  const load = () => import('./commands/workspace');
  const workspace = new Command('workspace').description('add, list and remove the folders agents may work in');
  workspace
    .command('add <dir>')
    .description('add a folder, or change its access level')
    .addOption(new Option('--access <level>', 'what agents may do there (default: ask)').choices(ACCESS_LEVELS))
    .action(async (dir, options) => (await load()).add(dir, options));
  workspace
    .command('list')
    .description('list the workspaces')
    .option('--json', 'print JSON')
    .action(async (options) => (await load()).list(options));
  workspace
    .command('remove <dir>')
    .description('forget a workspace; its files and memory stay')
    .action(async (dir) => (await load()).remove(dir));
  workspace
    .command('token <dir>')
    .description("print the workspace's HTTP token from the OS keychain")
    .action(async (dir) => (await load()).token(dir));
  return workspace;
}

export function deckhandCommands(): Command {
  const program = new Command('deckhand').description(
    'The same project search, workspace tools and memory for every coding agent.',
  );
  program
    .command('panel')
    .description('serve the control panel to a browser and print its URL')
    .option('--port <n>', 'port on 127.0.0.1 (default: any free one)', wholeNumber)
    .option('--no-open', 'do not open a browser')
    .action(async (options) => (await import('./commands/panel')).panel(options));
  program.addCommand(workspaceCommands());
  program.addCommand(serveCommand('serve', 'deckhand').description('run all three servers in one process'));
  addSetupCommands(program);
  addSessionCommands(program);
  return program
    .addCommand(modelCommands())
    .addCommand(webCommands())
    .addCommand(hookCommand())
    .addCommand(docsCommands('docs'))
    .addCommand(coderCommands('coder'))
    .addCommand(memoryCommands('memory'));
}
