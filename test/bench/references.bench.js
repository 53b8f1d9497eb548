import { existsSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { SERVERS, withServer } from '../support/language-servers.js';
import {
  connect,
  execute,
  forEachRepository,
  median,
  note,
  ours,
  report,
  scratchFolder,
  stopEngines,
  timed,
} from './harness.js';
import { connectSerena } from './peers.js';
import { scratchRepository, scratchWorkspace } from './repositories.js';

const SYMBOLS = 15;
const MAX_FILES = 150;

/** By the file that marks a project: Serena's name for the language, the server that both get, and its files. */
const LANGUAGES = {
  'go.mod': ['go', 'gopls', '*.go'],
  'Cargo.toml': ['rust', 'rust-analyzer', '*.rs'],
  'tsconfig.json': ['typescript', 'typescript-language-server', '*.ts'],
  '.': ['python', 'pyright-langserver', '*.py'],
};

/** Methods whose name another class has too, one for each name, spread evenly over the project. */
async function sharedMethods(intel, { cwd }, pattern) {
  const paths = execute(['git', 'ls-files', pattern], { cwd }).split('\n');
  const methods = [];
  for (const path of paths.filter((each) => each && !/test|bench|fuzz|example|^_/.test(each)).slice(0, MAX_FILES)) {
    const { symbols } = JSON.parse(await intel({ action: 'outline', file_path: path }));
    methods.push(...symbols.filter(({ kind }) => kind === 'method').map((symbol) => ({ ...symbol, path })));
  }
  const count = (field, value) => methods.filter((method) => method[field] === value).length;
  const shared = methods.filter(
    ({ name, qualified_name }) =>
      !/^(__|constructor)/.test(name) && count('name', name) > 1 && count('qualified_name', qualified_name) === 1,
  );
  const distinct = [...new Map(shared.map((method) => [method.name, method])).values()];
  return distinct.filter((_, index) => index % Math.ceil(distinct.length / (SYMBOLS + 1)) === 0);
}

async function measure(repository) {
  const [, [language, server, pattern]] = Object.entries(LANGUAGES).find(([file]) =>
    existsSync(join(repository, file)),
  );
  if (!existsSync(SERVERS[server])) return note(`${server} is not installed. Run .ci/run and .ci/slow-tools.`);
  const variables = withServer(server, scratchFolder(), homedir());
  const workspace = await scratchWorkspace(repository, 'full');
  const options = { ...workspace, env: { ...workspace.env, ...variables } };
  const deckhand = await connect(ours('deckhand', 'serve'), options);
  const intel = (input) => deckhand.invoke('code_intel', input);
  const serena = await connectSerena(await scratchRepository(repository), {
    language,
    program: SERVERS[server],
    variables,
  });
  const [first, ...methods] = await sharedMethods(intel, options, pattern);

  const own = (action, { qualified_name: symbol, path }, more) => intel({ action, symbol, file_path: path, ...more });
  // Serena names a method of Go without its type, and one of Rust under its impl block.
  const theirs = (tool, { name, qualified_name, path }, more) => {
    const name_path = ['go', 'rust'].includes(language) ? name : qualified_name.replaceAll('.', '/');
    return serena.call(tool, { name_path, relative_path: path, ...more });
  };
  while ((await own('find_references', first)).includes('still loading'));
  await (serena && theirs('find_referencing_symbols', first).catch(() => {}));

  /** The medians over the methods for which both have an answer. They take turns. */
  async function compare(name, ourCall, theirCall) {
    const pairs = [];
    for (const method of methods) {
      const times = [];
      for (const call of serena ? [ourCall, theirCall] : [ourCall])
        times.push(await timed(() => call(method)).catch(() => NaN));
      if (!times.includes(NaN)) pairs.push(times);
    }
    const [figure, peer] = [0, 1].map((side) => median(pairs.map((times) => times[side])));
    report(name, { ours: figure, peer, peerName: 'Serena', unit: 'ms', atMost: 0.5 });
    report(`${name}: methods compared`, { ours: pairs.length, unit: '' });
  }
  async function references(method) {
    const answer = await own('find_references', method);
    if (JSON.parse(answer).resolved_by === 'index') throw new Error(answer);
  }
  for (const name of ['references of a method, first time', 'references of a method, again'])
    await compare(name, references, (method) => theirs('find_referencing_symbols', method));
  const renamed = ({ name }) => ({ new_name: `${name}2` });
  await compare(
    'rename a method',
    (method) => own('rename_symbol', method, { ...renamed(method), force: true }),
    (method) => theirs('rename_symbol', method, renamed(method)),
  );
  await Promise.all([deckhand.close(), serena?.close(), stopEngines(options.env)]);
}

export const run = ({ repositories }) => forEachRepository(repositories, measure);
