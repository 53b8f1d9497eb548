import { rmSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { connect, execute, note, ours, requireCases, scratchFolder, table, typicalTime } from './harness.js';
import { scratchWorkspace } from './repositories.js';
import { runJob } from './tool-cases.js';

const UNTIMED = {
  'timed in other tables': ['panel', 'serve', 'docs serve', 'coder serve', 'memory serve', 'hook', 'memory hook'],
  'the same as without `memory`': ['memory setup', 'memory doctor'],
  'needs a language model': ['model test'],
  "would use the machine's keychain": ['workspace token', 'model key', 'web remove-key'],
  'needs a person at a terminal': ['memory erase'],
};

/** Every command, as the help pages list them. */
function commandNames(options, words = []) {
  const [, listing = ''] = execute(ours('deckhand', ...words, '--help'), options).split('\nCommands:\n');
  const names = [...listing.matchAll(/^ {2}([a-z][\w-]*)( \[options\]| [<[])?/gm)].filter(
    ([, name]) => name !== 'help',
  );
  // A group takes neither options nor arguments.
  const below = names.flatMap(([, name, takes]) =>
    takes ? [...words, name].join(' ') : commandNames(options, [...words, name]),
  );
  return below.length > 0 ? below : [words.join(' ')];
}

/** By command: its further arguments, or a function that prepares a run and gives them. In an order that works. */
function casesFor(options, jobId) {
  const deckhand = (...args) => execute(ours('deckhand', ...args), options);
  const after = (before, args) => () => (deckhand(...before), args);
  const [folder, exported, origin] = [scratchFolder(), join(scratchFolder(), 'memory.jsonl'), 'http://localhost:3000'];
  const handoff = () => ['--stack', 'Python', '-s', `Login works at ${performance.now()}`, '-n', 'Add refresh'];
  function recorded(session_id = crypto.randomUUID()) {
    const use = {
      session_id,
      cwd: options.cwd,
      tool_name: 'Bash',
      tool_input: { command: 'make' },
      prompt: 'Build it',
    };
    const hook = (event) =>
      execute(ours('deckhand', 'hook', 'claude-code', event), { ...options, input: JSON.stringify(use) });
    ['prompt', 'before-tool'].forEach(hook);
    writeFileSync(join(options.cwd, 'built.txt'), session_id);
    ['after-tool', 'session-end'].forEach(hook);
    return session_id;
  }
  return {
    '--version': [],
    'workspace add': [folder],
    'workspace list': [],
    'workspace remove': after(['workspace', 'add', folder], [folder]),
    'setup --dry-run': ['--client', 'cursor'],
    setup: after(['setup', '--client', 'cursor', '--remove', '--yes'], ['--client', 'cursor', '--yes']),
    doctor: [],
    'web allow': [origin],
    'web status': [],
    'web disallow': after(['web', 'allow', origin], [origin]),
    'web search-engine': ['duckduckgo'],
    'docs generate': [],
    'docs reindex': [],
    'docs search': ['deprecation warning'],
    'docs check': [],
    'docs analyze': [],
    'docs build-site': [],
    'docs init': () => (rmSync(join(options.cwd, '.handover.yml'), { force: true }), []),
    'docs trust': ['--yes'],
    'docs jobs list': [],
    'docs jobs log': [jobId],
    'docs jobs cancel': [jobId],
    'model use': ['ollama', '--model', 'llama3.2'],
    'model show': [],
    'model embeddings': ['built-in'],
    'docs estimate': [],
    'sessions list': () => (recorded(), []),
    'sessions show': () => [recorded()],
    'sessions diff': () => [recorded()],
    rewind: () => [recorded(), '--yes'],
    continue: () => [recorded(), '--in', 'cursor'],
    'sessions erase': () => [recorded(), '--yes'],
    'sessions off': [],
    'sessions on': [],
    'memory save': handoff,
    ...Object.fromEntries(
      ['show', 'log', 'history', 'diff', 'stats', 'list', 'where', 'render', 'pause', 'resume'].map((name) => [
        `memory ${name}`,
        [],
      ]),
    ),
    'memory restore': ['1'],
    'memory export': () => (rmSync(exported, { force: true }), ['--output', exported]),
    'memory import': [exported],
    'memory purge': after(['memory', 'save', ...handoff()], ['--yes']),
  };
}

/** Has a job write the documents and the index, so the commands find them up to date. */
async function finishedJob(options) {
  const server = await connect(ours('handover', 'serve'), options);
  const jobId = await runJob(async (tool, input) => JSON.parse(await server.call(tool, input)), 'full-project');
  await server.close();
  return jobId;
}

export async function run({ repositories }) {
  const rows = new Map();
  for (const repository of repositories) {
    const options = await scratchWorkspace(repository, 'ask');
    const cases = casesFor(options, await finishedJob(options));
    if (rows.size === 0) requireCases(commandNames(options), [...Object.keys(cases), ...Object.values(UNTIMED).flat()]);
    for (const [label, args] of Object.entries(cases)) {
      const work = (prepared) => execute(ours('deckhand', ...label.split(' '), ...prepared), options);
      const time = await typicalTime(work, typeof args === 'function' ? args : () => args);
      rows.set(label, [...(rows.get(label) ?? [`\`${label}\``]), time]);
    }
  }
  table(['`deckhand` command, in ms', ...repositories.map((path) => basename(path))], rows.values());
  const reasons = Object.entries(UNTIMED).map(([why, names]) => `\`${names.join('`, `')}\` (${why})`);
  note(`Not timed here: ${reasons.join('; ')}.`);
}
