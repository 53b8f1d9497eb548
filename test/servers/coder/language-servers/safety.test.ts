import { execFileSync } from 'node:child_process';
import { readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { ElicitRequestSchema } from '@modelcontextprotocol/sdk/types.js';
import { expect, test } from 'vitest';
import { enginesOf, inEngine } from '../../../engine/support';
import { SERVERS } from '../../../support/language-servers.js';
import { newClient } from '../../../support/mcp';
import { isRunning } from '../../../support/processes';
import { sandbox, writeFiles } from '../../../support/sandbox';
import { go, python, typescript } from './projects';
import { contents, placesOf, served } from './support';

const symbol = 'Cart.total';
const RENAME = { symbol, new_name: 'sum' };

function askingClient() {
  const user = { answer: 'deny', questions: [] as string[], meanwhile() {} };
  const client = newClient('test-agent', { elicitation: { form: {} } });
  client.setRequestHandler(ElicitRequestSchema, ({ params }: any) => {
    user.questions.push(params.message);
    user.meanwhile();
    return { action: 'accept', content: { [Object.keys(params.requestedSchema.properties)[0]]: user.answer } };
  });
  return { user, client };
}

test('at ask a start needs approval, which names the program and can be kept', async (context) => {
  const { user, client } = askingClient();
  const { box, intel, call, running } = await served(context, 'tsc', typescript.files, { access: 'ask', client });
  const reading = () =>
    call('invoke_read_tool', { tool_name: 'code_intel', arguments: { action: 'find_references', symbol } });
  expect(await reading()).toMatchObject({ resolved_by: 'index', note: expect.stringContaining('invoke_tool') });
  expect(user.questions).toEqual([]);

  expect(await intel('find_references', { symbol })).toMatchObject({
    resolved_by: 'index',
    note: expect.stringContaining('not approved'),
  });
  await intel('find_references', { symbol });
  expect(user.questions).toEqual([expect.stringContaining(`${join(box.folder, 'bin/tsc')} --lsp --stdio`)]);
  expect((await intel('rename_symbol', RENAME)).error.code).toBe('approval_denied');
  expect(running()).toEqual([]);

  user.answer = 'always';
  expect(await intel('rename_symbol', { ...RENAME, dry_run: true })).toMatchObject({ resolved_by: 'tsc' });
  process.kill(enginesOf(box)[0].pid);
  await expect.poll(() => enginesOf(box)).toEqual([]);
  expect(await reading()).toMatchObject({ resolved_by: 'tsc' });
  expect(user.questions).toHaveLength(3);
});

test('at read none starts, and an edit never starts one', async (context) => {
  const { box, root, intel, edit, call, running } = await served(context, 'tsc', typescript.files);
  expect(await edit(typescript.user, ...typescript.fault)).not.toHaveProperty('new_errors');
  expect(enginesOf(box)).toEqual([]);
  await box.run(['deckhand', 'workspace', 'add', root, '--access', 'read']);
  expect(await intel('find_references', { symbol })).toMatchObject({
    resolved_by: 'index',
    note: expect.stringContaining('level read'),
  });
  expect((await intel('rename_symbol', { ...RENAME, dry_run: true })).error.code).toBe('language_server_unavailable');
  expect((await call('get_capabilities')).language_servers).toEqual({
    'TypeScript and JavaScript': 'tsc is installed, but none starts at access level read',
  });
  expect(running()).toEqual([]);
});

test('five agents share one server, which is replaced after a crash and ends with a killed engine', async (context) => {
  const env = { NPM_TOKEN: 'zebra', GOPROXY: 'https://me:zebra@example.com', JAVA_HOME: '/opt/java' };
  const { box, connect, intel, running } = await served(context, 'typescript-language-server', typescript.files, {
    env,
  });
  const agents = await Promise.all([1, 2, 3, 4, 5].map(() => connect()));
  const answers = await Promise.all(agents.map((agent) => agent.intel('find_references', { symbol })));
  expect(answers.map(({ resolved_by }) => resolved_by)).toEqual(Array(5).fill('typescript-language-server'));
  const childrenOf = (pid: number) =>
    execFileSync('pgrep', ['-P', `${pid}`, '-f', 'typescript'], { encoding: 'utf8' })
      .trim()
      .split('\n')
      .map(Number);
  const [{ pid: engine }] = enginesOf(box);
  const [{ pid: first }] = running();
  expect(childrenOf(engine)).toEqual([first]);
  if (process.platform === 'linux') {
    const variables = readFileSync(`/proc/${first}/environ`, 'utf8');
    expect([variables.includes('JAVA_HOME=/opt/java'), variables.includes('zebra')]).toEqual([true, false]);
  }

  const helpers = childrenOf(first);
  process.kill(first, 'SIGKILL');
  expect(await intel('find_references', { symbol })).toEqual(answers[0]);
  const [{ pid: second }] = running();
  const all = [...helpers, second, ...childrenOf(second)];
  // Stopped, they cannot end by themselves when their input closes.
  for (const pid of all.slice(helpers.length)) process.kill(pid, 'SIGSTOP');
  process.kill(engine, 'SIGKILL');
  await expect.poll(() => all.filter(isRunning), { timeout: 10_000 }).toEqual([]);
});

test('a use that cannot be resolved is listed apart, and stops a rename until the caller accepts it', async (context) => {
  const files = { ...python.files, 'loose.py': 'def show(thing):\n    return thing.total(), "total"\n' };
  const { root, intel, read } = await served(context, 'pyright-langserver', files);
  const start = contents(root);
  expect(placesOf((await intel('find_references', { symbol })).possible)).toEqual(['loose.py:2', 'page.html:1']);
  const { error } = await intel('rename_symbol', RENAME);
  expect([error.code, placesOf(error.possible)]).toEqual(['rename_uncertain', ['loose.py:2']]);
  expect((await intel('rename_symbol', { symbol: 'Order.total', new_name: 'price' })).error.code).toBe(
    'rename_refused',
  );
  expect((await intel('rename_symbol', { symbol, new_name: 'a b' })).error.code).toBe('invalid_input');
  expect((await intel('rename_symbol', { symbol: 'total', new_name: 'sum' })).error.code).toBe('ambiguous_symbol');
  expect(contents(root)).toEqual(start);
  expect(placesOf((await intel('rename_symbol', { ...RENAME, force: true })).possible)).toEqual(['loose.py:2']);
  expect([read('loose.py'), read('pay.py')]).toEqual([files['loose.py'], expect.stringContaining('cart.sum()')]);
});

test('files that come and go are followed, and an edit is told only the errors that it brought in', async (context) => {
  const files = { ...typescript.files, 'lib/old.ts': 'export const old: string = 1;\n' };
  const { root, intel, edit, write } = await served(context, 'tsc', files);
  const found = async () => Object.keys((await intel('find_references', { symbol })).references);
  expect(await found()).toEqual(['app/pay.ts', 'lib/cart.ts']);
  write({ 'app/new/late.ts': "import { Cart } from '../../lib/cart';\nnew Cart().total();\n" });
  expect(await found()).toEqual(['app/new/late.ts', 'app/pay.ts', 'lib/cart.ts']);
  rmSync(join(root, 'app/new'), { recursive: true });
  expect(await found()).toEqual(['app/pay.ts', 'lib/cart.ts']);

  expect((await edit('lib/old.ts', 'export', '\nexport')).new_errors).toEqual({});
  expect((await edit('lib/cart.ts', 'total()', 'total(tax: number)')).new_errors).toEqual({
    'app/pay.ts': [expect.stringMatching(/^5:\d+ Expected 1 arguments/)],
  });
});

test('secrets stay masked, and stay in the file, through lookups, errors and a rename', async (context) => {
  const { user, client } = askingClient();
  user.answer = 'once';
  const files = {
    'tsconfig.json': '{}',
    'db.ts': 'export const password = "zebra-1234-okapi";\r\nexport function open(a: object) {}\r\n',
    'use.ts':
      'import { open, password } from "./db";\r\n[{ password: "zebra-5678" }].forEach(open);\r\nexport let n: 1 = 1;\r\n',
  };
  const { intel, edit, read } = await served(context, 'tsc', files, { access: 'ask', client });
  const answers = [
    await intel('find_references', { symbol: 'open' }),
    await edit('use.ts', '1 = 1', '1 = password'),
    await intel('diagnostics'),
    await intel('rename_symbol', { symbol: 'open', new_name: 'connect', include_diff: true }),
  ];
  expect([placesOf(answers[1].new_errors), placesOf(answers[2].errors)]).toEqual([['use.ts:3'], ['use.ts:3']]);
  expect(JSON.stringify(answers)).not.toMatch(/zebra|okapi/);
  expect(read('use.ts')).toContain('[{ password: "zebra-5678" }].forEach(connect);\r\n');
  expect(read('db.ts')).toBe(files['db.ts'].replace('open', 'connect'));
});

test('a rename that leads outside the workspace is refused', async (context) => {
  const files = { 'tsconfig.json': '{ "include": [".", "../outside"] }', 'a.ts': 'export function total() {}\n' };
  const { box, root, intel } = await served(context, 'tsc', files);
  writeFiles(box.folder, { 'outside/b.ts': "import { total } from '../café shop/a';\ntotal();\n" });
  const start = contents(root);
  expect((await intel('rename_symbol', { symbol: 'total', new_name: 'sum' })).error).toMatchObject({
    code: 'rename_refused',
    message: expect.stringContaining('outside the workspace'),
  });
  expect(contents(root)).toEqual(start);
});

test('a rename is refused if a file changes while its approval is open', async (context) => {
  const { user, client } = askingClient();
  const files = { 'db.ts': 'export const password = "zebra-1234-okapi";\n', 'tsconfig.json': '{}' };
  const { intel, write, read } = await served(context, 'tsc', files, { access: 'ask', client });
  user.answer = 'once';
  await intel('find_references', { symbol: 'password' });
  // The new name would unmask the value, so the user is asked.
  user.meanwhile = () => void write({ 'db.ts': `// Mine.\n${files['db.ts']}` });
  expect((await intel('rename_symbol', { symbol: 'password', new_name: 'word' })).error.code).toBe('file_changed');
  expect(read('db.ts')).toBe(`// Mine.\n${files['db.ts']}`);
});

test("the user's settings add a server, and one that cannot start is reported", async (context) => {
  const files = { 'a.star': 'def total():\n    pass\n\ntotal()\n', ...python.files };
  const { box, intel, call } = await served(context, 'pyright-langserver', files);
  const settings = JSON.parse(readFileSync(join(box.data, 'settings.json'), 'utf8'));
  const languageServers = [
    { command: [SERVERS['pyright-langserver'], '--stdio'], extensions: ['.star'], languageId: 'python' },
    { command: ['sh', '-c', 'echo Out of order >&2; exit 3'], extensions: ['py'] },
  ];
  writeFiles(box.data, { 'settings.json': JSON.stringify({ ...settings, languageServers }) });
  expect(
    placesOf((await intel('find_references', { symbol: 'total', file_path: 'a.star', line: 1 })).references),
  ).toEqual(['a.star:1', 'a.star:4']);
  expect(await intel('find_references', { symbol })).toMatchObject({
    resolved_by: 'index',
    note: expect.stringContaining('exited with code 3. Out of order'),
  });
  expect((await call('get_capabilities')).language_servers['.star']).toBe('pyright-langserver is running');
});

test('a rename that would break the build is refused, and calls through an interface are set apart', async (context) => {
  const { root, intel } = await served(context, 'gopls', {
    ...go.files,
    'out.go': 'package app\n\ntype Out interface {\n\tWriteString(string) (int, error)\n}\n',
    'new.go': 'package app\n\nimport "strings"\n\nvar out Out = &strings.Builder{}\n',
    'any.go': 'package app\n\nimport "example.com/app/shop"\n\nfunc Any(p shop.Priced) int { return p.Price() }\n',
  });
  const start = contents(root);
  const { error } = await intel('rename_symbol', { symbol: 'Out.WriteString', new_name: 'Put' });
  expect([error.code, placesOf(error.new_errors)]).toEqual(['rename_refused', ['new.go:5']]);
  expect(contents(root)).toEqual(start);
  expect((await intel('diagnostics', { file_path: 'new.go' })).errors).toEqual({});
  const { references, related } = await intel('find_references', { symbol: 'Order.Price' });
  expect([placesOf(references), placesOf(related)]).toEqual([['shop/order.go:11'], ['any.go:5']]);
});

test('a Python override is renamed with its base and its siblings, and never away from a library', async (context) => {
  const method = '    def run(self): ...\n';
  const files = {
    'base.py': `class Base:\n${method}\nclass Middle(Base): ...\n\nclass Stranger:\n${method}`,
    'heirs.py': `import base\n\nclass A(base.Middle):\n${method}\nclass B(base.Base):\n${method}\nB().run()\n`,
    'worker.py': `import threading\n\nclass Worker(threading.Thread):\n${method}`,
  };
  const { intel, read } = await served(context, 'pyright-langserver', files);
  const { references, related } = await intel('find_references', { symbol: 'A.run' });
  expect([placesOf(references), placesOf(related)]).toEqual([
    ['heirs.py:4'],
    ['base.py:2', 'heirs.py:7', 'heirs.py:9'],
  ]);
  expect((await intel('rename_symbol', { symbol: 'Worker.run', new_name: 'go' })).error.message).toContain(
    'threading.pyi',
  );
  expect((await intel('rename_symbol', { symbol: 'Stranger.run', new_name: 'go' })).error.code).toBe(
    'rename_uncertain',
  );
  await intel('rename_symbol', { symbol: 'A.run', new_name: 'go' });
  expect(Object.keys(files).map(read)).toEqual([
    files['base.py'].replace('run', 'go'),
    files['heirs.py'].replaceAll('run', 'go'),
    files['worker.py'],
  ]);
});

test.for(['tsc', 'typescript-language-server'] as const)(
  '%s counts calls on a union and of an overload, and sets those through an interface apart',
  async (program, context) => {
    const lines = [
      'export interface Result {\n  get(a?: number): number;\n}',
      'export class Ok implements Result {\n  get() { return 1; }\n}',
      'export class Err implements Result {\n  get(): number;\n  get(a: number): number;\n  get() { return 2; }\n}',
      'export const either = (result: Ok | Err) => result.get();',
      'export const err = (result: Err) => result.get(1);',
      'export const ok = (result: Ok) => result.get();',
      'export const any = (result: Result) => result.get();',
    ];
    const { intel } = await served(context, program, { 'tsconfig.json': '{}', 'a.ts': lines.join('\n') });
    const { references, related } = await intel('find_references', { symbol: 'Err.get', file_path: 'a.ts', line: 10 });
    const numbers = (grouped: any) => grouped['a.ts'].map((line: string) => parseInt(line));
    expect([numbers(references), numbers(related)]).toEqual([
      [8, 9, 10, 12, 13],
      [2, 5, 14, 15],
    ]);
  },
);

test('an idle server is stopped, and the next call starts another', async (context) => {
  const env = inEngine(
    sandbox(),
    'const wait = setTimeout; globalThis.setTimeout = (run, ms, ...rest) => wait(run, ms === 15 * 60_000 ? 4000 : ms, ...rest);',
  );
  const { intel, running } = await served(context, 'tsc', typescript.files, { env });
  await intel('find_references', { symbol });
  const [{ pid }] = running();
  await expect.poll(() => [isRunning(pid), running()], { timeout: 15_000 }).toEqual([false, []]);
  expect(await intel('find_references', { symbol })).toMatchObject({ resolved_by: 'tsc' });
});
