import { Command, InvalidArgumentError, Option } from 'commander';
import { hookCommand } from './hook-command';
import { serveCommand } from './serve-command';
import { addSetupCommands } from './setup-commands';

const read = () => import('./commands/memory/read');
const write = () => import('./commands/memory/write');
const erase = () => import('./commands/memory/erase');
const transfer = () => import('./commands/memory/transfer');

/** Also takes `#12`, as handoff numbers are shown. */
function positiveNumber(text: string): number {
  if (/^#?[1-9]\d{0,14}$/.test(text)) return Number(text.replace('#', ''));
  throw new InvalidArgumentError('Give a whole number, 1 or more.');
}

export function memoryCommands(name: string): Command {
  const memory = new Command(name).description('one memory per project, shared by all coding agents');
  const command = (usage: string, description: string): Command =>
    memory.command(usage).description(description).option('--json', 'print JSON');
  const projectCommand = (usage: string, description: string): Command =>
    command(usage, description).option('-p, --path <dir>', "the project's folder (default: the current one)");
  const listCommand = (usage: string, description: string, limit: number): Command =>
    projectCommand(usage, description)
      .option('-l, --limit <n>', 'how many', positiveNumber, limit)
      .option('-q, --query <words>', 'only those with all these words')
      .option('--agent <name>', 'only those of this agent')
      .option('--branch <name>', 'only those of this branch')
      .option('--cursor <cursor>', 'go on after an earlier page');

  projectCommand('show', 'show the handoff that an agent would get here')
    .argument('[id]', 'show this one instead', positiveNumber)
    .action(async (id, options) => (await read()).show(id, options));
  listCommand('log', 'list handoffs, one to a line', 20)
    .addOption(new Option('--by <lane>', 'what the lanes stand for').choices(['agent', 'branch']).default('agent'))
    .action(async (options) => (await read()).log(options));
  listCommand('history', 'show or search handoffs in full', 5).action(async (options) =>
    (await read()).history(options),
  );
  projectCommand('diff', 'compare two handoffs word by word')
    .argument('[old]', 'default: the one before the newest', positiveNumber)
    .argument('[new]', 'default: the newest', positiveNumber)
    .action(async (oldId, newId, options) => (await read()).diff(oldId, newId, options));
  projectCommand('stats', 'show twelve weeks of activity').action(async (options) => (await read()).stats(options));
  command('list', 'list all projects').action(async (options) => (await read()).list(options));
  projectCommand('where', 'explain which project this folder is').action(async (options) =>
    (await read()).where(options),
  );

  projectCommand('save', 'leave a handoff by hand; `-` as a text reads stdin')
    .requiredOption('-s, --summary <text>', 'where the work stands')
    .option('-n, --next <text>', 'the next actions')
    .option('--stack <text>', 'languages and tools (default: as before)')
    .option('-a, --agent <name>', 'who is saving', 'cli')
    .action(async (options) => (await write()).save(options));
  projectCommand('restore', 'make a copy of an earlier handoff the newest of this branch')
    .argument('<id>', 'its number', positiveNumber)
    .action(async (id, options) => (await write()).restore(id, options));
  projectCommand('pause', 'stop agents reading and saving').action(async (options) =>
    (await write()).pause(true, options),
  );
  projectCommand('resume', 'undo pause').action(async (options) => (await write()).pause(false, options));
  projectCommand('render', 'write .handoff/context.md, for tools without MCP').action(async (options) =>
    (await write()).render(options),
  );

  command('erase', 'erase one handoff for good; asks in a terminal')
    .argument('<id>', 'its number', positiveNumber)
    .action(async (id, options) => (await erase()).erase(id, options));
  projectCommand('purge', "erase a project's whole memory for good")
    .option('--key <key>', 'the project with this key, as `list` shows it')
    .option('-y, --yes', 'do not ask')
    .action(async (options) => (await erase()).purge(options));

  projectCommand('export', 'write handoffs as JSON Lines')
    .option('--all', 'of every project')
    .option('-o, --output <file>', 'default: stdout')
    .action(async (options) => (await transfer()).exportMemory(options));
  command('import <file>', "read an export, or Handoff's memory.db")
    .option('-p, --path <dir>', "attach the file's one project to this folder")
    .option('--restore-erased', 'also bring back handoffs that were erased here')
    .option('--dry-run', 'count, and store nothing')
    .action(async (file, options) => (await transfer()).importFile(file, options));

  memory.addCommand(serveCommand('serve', 'memory').description('run the memory server alone'));
  addSetupCommands(memory);
  return memory.addCommand(hookCommand());
}
