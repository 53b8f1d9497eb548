import { Argument, Command } from 'commander';

export function webCommands(): Command {
  const load = () => import('./commands/web');
  const web = new Command('web').description("choose what agents' web tools may reach, and their search engine");
  web
    .command('status', { isDefault: true })
    .description('show the allowed local origins and the search engine')
    .option('--json', 'print JSON')
    .action(async (options) => (await load()).status(options));
  web
    .command('allow <origin>')
    .description('let the web tools reach a local server, such as http://localhost:3000')
    .action(async (origin) => (await load()).allow(origin));
  web
    .command('disallow <origin>')
    .description('take that back')
    .action(async (origin) => (await load()).disallow(origin));
  web
    .command('search-engine')
    .description("choose the search engine; Brave's key is asked for, or read from stdin")
    .addArgument(new Argument('<engine>').choices(['duckduckgo', 'searxng', 'brave']))
    .argument('[url]', "the SearXNG server's address")
    .action(async (engine, url) => (await load()).searchEngine(engine, url));
  web
    .command('remove-key')
    .description("delete Brave's key from the OS keychain")
    .action(async () => (await load()).removeKey());
  return web;
}
