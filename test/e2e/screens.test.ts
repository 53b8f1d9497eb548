import { execFileSync } from 'node:child_process';
import { existsSync, readFileSync, renameSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { expect, test, type TestContext } from 'vitest';
import { connectStdio, newClient } from '../support/mcp';
import { modelServer } from '../support/model-server';
import { expectAccessible, goTo, openPage, startPanel } from '../support/panel';
import { isRunning } from '../support/processes';
import { SAMPLE_FILES, sandbox, writeFiles } from '../support/sandbox';
import { startKeyring } from '../support/system-parts';
import { onPosix } from '../support/systems';

const HOSTILE = '<img src=x onerror="document.title=1"> ![x](https://example.com/x.png) [run](javascript:alert(1))';

/** A panel in Chromium on one workspace, with an agent that a client has launched beside it. */
async function desk(context: TestContext, files = {}, box = sandbox()) {
  const root = box.repository({ ...SAMPLE_FILES, ...files });
  await box.run(['deckhand', 'workspace', 'add', root]);
  const [panel, agent] = await Promise.all([
    startPanel(box),
    connectStdio(box, ['deckhand', 'serve'], { cwd: root, client: newClient('codex') }),
  ]);
  const page = await openPage(context, panel.url);
  await page.getByRole('button', { name: /Search index.*\d+ files/ }).waitFor();
  const button = (name: string | RegExp) => page.locator('main, dialog').getByRole('button', { name, exact: true });
  const sees = (text: string | RegExp) => page.locator('main').getByText(text).first().waitFor();
  return { box, root, panel, agent, page, button, sees };
}

test('Overview follows other processes, keeps their text inert, and workspaces are managed by keyboard and drop', async (context) => {
  const { box, root, agent, page, sees } = await desk(context);
  await sees('No handoff yet');
  await expectAccessible(page);
  await agent.call('memory_save', {
    project_path: root,
    summary: `Tax is done. ${HOSTILE}`,
    next_actions: '1. Add refunds',
  });
  await sees('Add refunds');
  await page.getByRole('region', { name: 'Recent activity' }).getByText('memory_save').waitFor();
  expect(await page.locator('main img, main a[href^=javascript]').count()).toBe(0);
  await expectAccessible(page);

  const heading = (name: string) => page.getByRole('heading', { level: 1, name }).waitFor();
  await page.keyboard.press('Alt+5');
  await heading('Activity');
  await page.keyboard.press('/');
  expect(await page.locator(':focus').getAttribute('aria-label')).toBe('Search calls');
  await page.keyboard.press('ControlOrMeta+k');
  await page.getByRole('dialog').waitFor();
  await expectAccessible(page);
  await page.keyboard.type('go works');
  await page.keyboard.press('Enter');
  await heading('Workspaces');

  const other = box.repository({}, 'dropped');
  const dataTransfer = await page.evaluateHandle((url) => {
    const transfer = new DataTransfer();
    transfer.setData('text/uri-list', url);
    return transfer;
  }, pathToFileURL(other).href);
  await page.dispatchEvent('main', 'drop', { dataTransfer });
  const card = page.getByRole('region', { name: 'dropped' });
  await card.getByRole('button', { name: 'Make default' }).press('Enter');
  await card.getByText('Default', { exact: true }).waitFor();
  await expectAccessible(page);
  renameSync(other, `${other}.away`);
  await card.getByRole('alert').getByText('FOLDER_MISSING').waitFor();
  await card.getByRole('button', { name: 'Remove' }).press('Enter');
  await page.getByRole('dialog').getByRole('button', { name: 'Remove' }).press('Enter');
  await card.waitFor({ state: 'detached' });
});

test('the page outlives a killed store child, and says when the panel has gone', async (context) => {
  const { root, panel, agent, page, sees } = await desk(context);
  process.kill((await panel.ask('servers.list')).store.pid, 'SIGKILL');
  await agent.call('memory_save', { project_path: root, summary: 'Saved meanwhile', next_actions: 'Carry on' });
  await sees('Carry on');
  const call = agent.invoke('terminal_exec', { command: 'echo hello' });
  await page.getByRole('button', { name: 'Allow once' }).click();
  expect((await call).ok).toBe(true);

  panel.child.kill();
  await sees('The panel is not running any more.');
  await expectAccessible(page);
});

test('Activity lists calls with masked arguments, filters them, and undoes and redoes an edit', async (context) => {
  const { root, agent, page, button, sees } = await desk(context);
  await goTo(page, 'Activity');
  await sees('No tool calls yet');
  const secret = `ghp_${'a1B2'.repeat(9)}`;
  await agent.invoke('read_files', { paths: [`../${secret}`], unknown: HOSTILE });
  await agent.invoke('create_file', { path: 'README.md', content: '# Bazaar\n', overwrite: true });
  const rows = page.getByRole('listbox', { name: 'Tool calls' }).getByRole('option');
  await expect.poll(() => rows.count()).toBe(2);

  await page.getByRole('listbox').press('ArrowDown');
  await sees('+# Bazaar');
  await expectAccessible(page);
  const readme = () => readFileSync(join(root, 'README.md'), 'utf8');
  await button('Undo').press('Enter');
  await button('Redo').waitFor();
  expect(readme()).toBe(SAMPLE_FILES['README.md']);
  await button('Redo').click();
  await button('Undo').waitFor();
  expect(readme()).toBe('# Bazaar\n');
  writeFiles(root, { 'README.md': 'Mine\n' });
  await button('Undo').click();
  await sees('so nothing was undone');
  expect(readme()).toBe('Mine\n');

  await page.getByLabel('Filter by outcome').selectOption('Failed');
  await expect.poll(() => rows.count()).toBe(1);
  await page.getByRole('listbox').press('End');
  await sees('onerror');
  expect(await page.locator('main').innerText()).not.toContain(secret);
  await page.getByLabel('Search calls').fill('100%_');
  await button('Clear the filters').click();
  await expect.poll(() => rows.count()).toBe(4);
});

test('Approvals allows once, always and denies, and asks only while a page is connected', async (context) => {
  const { box, root, agent, page, button, sees } = await desk(context);
  const run = (command = 'echo hello') => agent.invoke('terminal_exec', { command });
  await goTo(page, 'Jobs');
  const once = run();
  await page.getByRole('button', { name: 'Review' }).click();
  await page.getByRole('region', { name: 'codex wants to use terminal_exec' }).getByText('echo hello').waitFor();
  expect(await page.title()).toBe('(1) Deckhand');
  await expectAccessible(page);
  await button('Allow once').click();
  expect((await once).ok).toBe(true);

  await sees('Nothing is waiting');
  const always = run();
  await button('Always allow exactly this here').click();
  expect([(await always).ok, (await run()).ok]).toEqual([true, true]);
  await button('Revoke').press('Enter');
  await sees('Nothing yet');
  const denied = run();
  await button('Deny').press('Enter');
  expect((await denied).error.code).toBe('approval_denied');

  const doomed = await connectStdio(box, ['deckhand', 'serve'], { cwd: root });
  doomed.invoke('terminal_exec', { command: 'echo never' }).catch(() => {});
  await sees('echo never');
  process.kill(doomed.pid, 'SIGKILL');
  await sees('Nothing is waiting');

  const unseen = run();
  await button('Deny').waitFor();
  await page.close();
  expect((await unseen).error.code).toBe('approval_required');
});

test('a tab in the background notifies of each new approval once, without its command', async (context) => {
  const { agent, page, button, sees } = await desk(context);
  // Headless Chromium has no notifications and no background, so both are stand-ins.
  await page.evaluate(`
    window.shown = [];
    document.hasFocus = () => false;
    window.Notification = class extends EventTarget {
      static permission = 'default';
      static requestPermission = async () => (this.permission = 'granted');
      constructor(title, options) { super(); shown.push(Object.assign(this, options)); }
    }`);
  const bodies = () => page.evaluate('shown.map(({ body }) => body)');
  async function ask(word: string) {
    agent.invoke('terminal_exec', { command: `echo ${word}` }).catch(() => {});
    await sees(`echo ${word}`);
  }
  await goTo(page, 'Approvals');
  await ask('before-permission');
  await button('Notify me').click();
  await button('Notify me').waitFor({ state: 'detached' });
  await ask('in-the-background');
  await expect.poll(bodies).toEqual(['codex wants to use terminal_exec in café shop.']);
  await page.evaluate('document.hasFocus = () => true');
  await ask('in-front');
  await expect.poll(() => page.title()).toBe('(3) Deckhand');
  expect(await bodies()).toHaveLength(1);

  await goTo(page, 'Jobs');
  await page.evaluate(`shown[0].dispatchEvent(new Event('click'))`);
  await page.getByRole('heading', { level: 1, name: 'Approvals' }).waitFor();
});

test.runIf(onPosix)(
  "the console's Cancel withdraws a waiting approval, and ends a running command",
  async (context) => {
    const { root, panel, page, button, sees } = await desk(context);
    await goTo(page, 'Tools');
    await button(/^terminal_exec/).click();
    await page.getByLabel('command', { exact: true }).fill('echo $$ > new; mv new pid; exec sleep 300');
    await button('Run').click();
    await button('Allow once').waitFor();
    await button('Cancel').click();
    await sees('The call was cancelled.');
    await expect.poll(() => panel.ask('approvals.waiting')).toEqual([]);
    expect(existsSync(join(root, 'pid'))).toBe(false);

    await button('Run').click();
    await button('Allow once').click();
    await expect.poll(() => existsSync(join(root, 'pid'))).toBe(true);
    const pid = Number(readFileSync(join(root, 'pid'), 'utf8'));
    expect(isRunning(pid)).toBe(true);
    await button('Cancel').click();
    await sees('The call was cancelled.');
    await expect.poll(() => isRunning(pid)).toBe(false);
  },
);

test('Tools sets the level, switches a tool off for agents, and runs one from its form', async (context) => {
  const { box, root, agent, page, button, sees } = await desk(context);
  await goTo(page, 'Tools');
  await page.getByLabel('paths').fill('src/cart.ts');
  await button('Run').press('Enter');
  await page.getByRole('region', { name: 'Result' }).getByText('chargeInvoice').waitFor();
  await expectAccessible(page);

  for (const name of ['read_files', 'memory_save']) {
    await page.getByRole('switch', { name: `Allow ${name}` }).press('Space');
    await button(`${name} Off`).waitFor();
  }
  const elsewhere = await connectStdio(box, ['handoff', 'serve']);
  const refusals = await Promise.all([
    agent.invoke('read_files', { paths: ['README.md'] }),
    agent.call('read_files', { paths: ['README.md'] }),
    elsewhere.call('memory_save', { project_path: root, summary: 'x', next_actions: 'y' }),
  ]);
  expect(refusals.map(({ error }) => error?.code)).toEqual(Array(3).fill('tool_disabled'));
  expect((await agent.call('get_capabilities')).tools.read_files.available).toBe(false);
  expect(
    (await agent.call('discover_tools', { query: 'read files' })).tools.map(({ name }: any) => name),
  ).not.toContain('read_files');
  await page.getByRole('switch', { name: 'Allow read_files' }).click();
  await expect.poll(async () => (await agent.invoke('read_files', { paths: ['README.md'] })).ok).toBe(true);

  await button(/^terminal_exec/).click();
  await page.getByLabel('command', { exact: true }).fill('echo from-the-console');
  await button('Run').click();
  await button('Allow once').click();
  await page.getByRole('region', { name: 'Result' }).getByText('from-the-console').waitFor();
  await page.getByRole('radio', { name: 'Ask first' }).press('ArrowRight');
  await button('Give full access').waitFor();
  await page.keyboard.press('Escape');
  expect((await agent.call('get_capabilities')).access).toBe('ask');
  await page.getByRole('radio', { name: 'Ask first' }).press('ArrowLeft');
  await sees('Agents can read and search, but not');
  expect((await agent.invoke('create_file', { path: 'a', content: '' })).error.code).toBe('access_denied');
});

test('Jobs shows who asked and the remedy of a failure, and retries and cancels', async (context) => {
  const { root, panel, agent, page, button, sees } = await desk(context);
  await goTo(page, 'Jobs');
  const detail = page.getByRole('region', { name: 'Job' });
  writeFiles(root, { '.handover.yml': 'output: [' });
  await agent.call('regenerate_docs', { target: 'docs' });
  await detail.getByRole('alert').getByText('.handover.yml').first().waitFor();
  await detail.getByText('codex').waitFor();
  await expectAccessible(page);

  await page.getByRole('listbox').getByText('Generate docs').click();
  writeFiles(root, { '.handover.yml': '' });
  await button('Retry').press('Enter');
  await button('Read the docs').waitFor();
  expect(await detail.getByLabel('Log').innerText()).toMatch(/\d\d:\d\d:\d\d \S/);

  const { id } = await panel.ask('jobs.start', { root, target: 'full-project' });
  await panel.ask('jobs.cancel', { id });
  await sees('Cancelled');
});

test('Servers shows a crash and its recovery, searches the log, and allows a rejected origin', async (context) => {
  const { panel, page, button } = await desk(context, { '.handover.yml': 'serve: {http: {port: 0}}' });
  await goTo(page, 'Servers');
  const stdio = page.getByRole('region', { name: 'stdio server' });
  await stdio.getByText(/\d+ MiB/).waitFor();
  process.kill((await panel.servers()).stdio.pid, 'SIGKILL');
  await stdio.getByText('Log', { exact: true }).press('Enter');
  await stdio.getByLabel('Search the log').fill('sigkill');
  await expect
    .poll(() => stdio.getByRole('group', { name: 'Log' }).last().innerText())
    .toMatch(/^\S+ The server was ended by SIGKILL\.$/);
  await stdio.getByText('Running').waitFor();

  await page.getByRole('switch', { name: 'HTTP mode' }).press('Space');
  const statusFrom = async (origin: string) =>
    fetch((await panel.servers()).url, { headers: { origin } }).then(({ status }) => status, String);
  await expect.poll(() => statusFrom('*')).toBe(403);
  expect(await statusFrom('http://localhost:6274')).toBe(403);
  await button('Allow http://localhost:6274').waitFor();
  expect(await button(/^Allow/).count()).toBe(1);
  await expectAccessible(page);
  await button('Allow http://localhost:6274').click();
  await expect.poll(() => statusFrom('http://localhost:6274')).toBe(401);
});

test('Settings changes the theme, tests a model with a keychain key, and accepts what a repository asks', async (context) => {
  const box = sandbox();
  const keyring = await startKeyring(context, box);
  const model = await modelServer([{ text: 'OK' }]);
  const { root, panel, page, button, sees } = await desk(
    context,
    { '.handover.yml': 'provider: ollama\nmodel: small\n' },
    box,
  );
  const saved = () => JSON.parse(readFileSync(join(box.data, 'settings.json'), 'utf8'));
  await sees('needs your consent');
  await goTo(page, 'Settings');
  const stale = await panel.ask('config.risky', { root });
  writeFiles(root, { '.handover.yml': 'provider: ollama\nmodel: large\n' });
  expect((await panel.request('config.accept', { root, fingerprint: stale.fingerprint })).error.code).toBe(
    'CONFIG_CHANGED',
  );
  await sees('ollama (large)');
  await button('Accept').click();
  await button('Withdraw').waitFor();

  const key = 'sk-test-0123456789abcdefghijklmnop';
  await page.getByLabel('Provider').selectOption('custom');
  await page.getByLabel('Model', { exact: true }).fill('tiny');
  await page.getByLabel('Address').fill(model.env.HANDOVER_BASE_URL);
  await page.getByLabel('API key').fill(key);
  await button('Test').click();
  await sees('custom/tiny answered');
  await page.getByLabel('Address').press('Enter');
  await expect.poll(() => saved().model.model).toBe('tiny');
  expect(keyring.secrets()).toEqual([key]);

  await page.getByLabel('Origin to allow').fill('localhost:5173');
  await page.keyboard.press('Enter');
  await page.getByRole('radio', { name: 'SearXNG' }).click();
  await page.getByLabel('Address of SearXNG').fill('http://localhost:8080');
  await page.keyboard.press('Enter');
  await page.getByRole('switch', { name: 'Use embeddings' }).press('Space');
  await expect.poll(saved).toMatchObject({
    embeddings: { enabled: false },
    web: { allowedOrigins: ['http://localhost:5173'], searxngUrl: 'http://localhost:8080/' },
  });
  await expectAccessible(page);

  await page.getByRole('radio', { name: 'Dark' }).click();
  await expect.poll(() => page.evaluate('getComputedStyle(document.body).backgroundColor')).toBe('rgb(21, 24, 29)');
  await button('Copy diagnostics').click();
  await button('Copied').waitFor();
  const diagnostics = await page.evaluate(() => navigator.clipboard.readText());
  expect(diagnostics).toContain('Data folder: ~/data');
  expect(diagnostics + JSON.stringify(saved())).not.toContain(key);
});

test.runIf(onPosix)(
  'Settings puts the commands on PATH, and removes everything only once confirmed',
  async (context) => {
    const box = sandbox();
    const own = { '.profile': 'umask 022\n', '.local/bin/handover': 'another program', '.cursor/mcp.json': '{}\n' };
    writeFiles(box.home, own);
    await box.run(['deckhand', 'setup', '--client', 'cursor', '--yes']);
    const { page, button, sees } = await desk(context, {}, box);
    const read = (path: string) => readFileSync(join(box.home, path), 'utf8');
    const command = join(box.home, '.local/bin/deckhand');
    const onPath = page.getByRole('switch', { name: 'Commands on PATH' });
    await goTo(page, 'Settings');
    await sees('another program has the name: handover');
    await onPath.click();
    await sees('Open a new terminal');
    const inNewTerminal = execFileSync('sh', ['-c', '. ./.profile; deckhand workspace list'], {
      cwd: box.home,
      env: box.env,
    });
    expect(String(inNewTerminal)).toContain('café shop');
    await onPath.click();
    await sees('in any terminal');
    expect([existsSync(command), read('.profile')]).toEqual([false, own['.profile']]);

    await onPath.click();
    await sees('Open a new terminal');
    await button('Remove…').click();
    await expectAccessible(page);
    await button('Cancel').click();
    expect([existsSync(command), read('.cursor/mcp.json')]).toEqual([true, expect.stringContaining('deckhand')]);
    await button('Remove…').click();
    await button('Remove everything').click();
    await sees(/^Removed$/);
    await sees('in any terminal');
    expect([existsSync(command), ...Object.keys(own).map(read)]).toEqual([false, ...Object.values(own)]);
  },
);
