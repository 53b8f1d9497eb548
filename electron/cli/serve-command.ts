import { Command, Option } from 'commander';
import type { ServerId } from '@/servers/catalog';
import { collect, wholeNumber } from './options';
import { reportErrorsAsServer } from './terminal/output';

/** The `serve` command of any of the four servers. */
export function serveCommand(name: string, server: ServerId): Command {
  const root = new Option('-r, --root <dir>', 'the project to work on (default: the current one)');
  const command = new Command(name);
  if (server !== 'memory') command.addOption(server === 'coder' ? root.env('HANDY-CODER_ROOT') : root);
  if (server === 'deckhand') command.option('--servers <list>', 'which of docs,coder,memory to run (default: all)');
  if (server === 'deckhand' || server === 'coder') {
    command.option('-s, --shell <path>', "the shell that runs agents' commands (default: yours)");
  }
  return command
    .addOption(new Option('--transport <kind>', 'how clients connect (default: stdio)').choices(['stdio', 'http']))
    .option('--host <host>', 'HTTP address to bind (default: 127.0.0.1)')
    .option('--port <n>', 'HTTP port (default: 3000)', wholeNumber)
    .option('--allow-origin <origin>', 'allow a web origin; repeatable, replaces the configured list', collect)
    .action(async (flags) => {
      reportErrorsAsServer();
      await (await import('./commands/serve')).serve(server, flags);
    });
}
