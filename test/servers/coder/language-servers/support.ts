import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, type TestContext } from 'vitest';
import { enginesOf } from '../../../engine/support';
import { SERVERS, withServer } from '../../../support/language-servers.js';
import { connectStdio } from '../../../support/mcp';
import { isRunning } from '../../../support/processes';
import { sandbox, writeFiles } from '../../../support/sandbox';
import { snapshot } from '../workspace';
import type { Project } from './projects';

export type Program = keyof typeof SERVERS;

/** A repository on a machine whose only language server is `program`. */
export async function served(
  { skip }: TestContext,
  program: Program | undefined,
  files: Record<string, string>,
  { access = 'full', client = undefined as any, env: more = {} } = {},
) {
  if (process.platform === 'win32') skip('the servers are linked as on POSIX');
  if (program && !existsSync(SERVERS[program])) skip(`${program} is not installed; see docs/contributing.md`);
  const box = sandbox();
  const root = box.repository(files);
  const { HOME } = JSON.parse(process.env.DECKHAND_TEST_OUTER_ENV!);
  const env = { ...withServer(program ?? 'gopls', join(box.folder, 'bin'), HOME), ...more };
  await box.run(['deckhand', 'workspace', 'add', root, '--access', access]);

  function running(): { name: string; pid: number }[] {
    const folder = join(box.data, 'engines');
    const notes = existsSync(folder) ? readdirSync(folder).filter((name) => name.endsWith('.servers')) : [];
    return notes.flatMap((name) => JSON.parse(readFileSync(join(folder, name), 'utf8')).servers);
  }
  onTestFinished(async () => {
    const servers = running();
    for (const { pid } of enginesOf(box)) process.kill(pid);
    await expect.poll(() => servers.some(({ pid }) => isRunning(pid)), { timeout: 10_000 }).toBe(false);
  });
  async function connect(own?: any) {
    const agent = await connectStdio(box, ['deckhand', 'serve'], { cwd: root, env, client: own });
    const intel = (action: string, input: object = {}) => agent.invoke('code_intel', { action, ...input });
    const edit = (path: string, old_text: string, new_text: string) =>
      agent.invoke('apply_edits', { edits: [{ path, old_text, new_text }] });
    return { ...agent, intel, edit };
  }
  return {
    ...(await connect(client)),
    box,
    root,
    connect,
    running,
    write: (changed: Record<string, string>) => writeFiles(root, changed),
    read: (path: string) => readFileSync(join(root, path), 'utf8'),
  };
}

/** All in a repository, but for the empty folders that jdtls makes for Maven's output. */
export const contents = (root: string) =>
  Object.entries(snapshot(root)).filter(
    ([path]) => !/^target(\/(test-)?classes)?$/.test(path) || !existsSync(join(root, 'pom.xml')),
  );

/** As `path:line`, in order. */
export const placesOf = (grouped: Record<string, string[]> = {}) =>
  Object.entries(grouped)
    .flatMap(([path, lines]) => lines.map((line) => `${path}:${parseInt(line)}`))
    .toSorted();

const marked = (files: Record<string, string>) =>
  Object.entries(files)
    .flatMap(([path, text]) =>
      text.split('\n').flatMap((line, at) => (line.includes('cart!') ? `${path}:${at + 1}` : [])),
    )
    .toSorted();

/** All that a user does with one server. */
export async function expectWholeRound(context: TestContext, program: Program, project: Project) {
  const { files, symbol, newName, user, caller, abstract, fault } = project;
  const { root, intel, invoke, edit, write, read } = await served(context, program, files);
  const [start, name] = [contents(root), symbol.split(/\W/).at(-1)!];
  const references = () => intel('find_references', { symbol });
  await expect
    .poll(async () => (await references()).note, { timeout: 60_000 })
    .not.toSatisfy((note) => /still loading/.test(note));
  const found = await references();
  expect(found).toEqual({
    ok: true,
    resolved_by: program.replace('-langserver', ''),
    references: expect.anything(),
    possible: { 'page.html': [expect.stringMatching(/^1:/)] },
  });
  expect(placesOf(found.references)).toEqual(marked(files));

  const [use] = marked({ [user]: files[user] });
  const line = Number(use.split(':')[1]);
  const { callers } = await intel('find_callers', { symbol });
  expect(callers).toEqual({ [user]: [expect.stringContaining(`${line} ${caller}:`)] });
  const { definitions } = await intel('find_definition', { symbol: name, file_path: user, line });
  expect(Object.keys(definitions)).toEqual([expect.stringMatching(/cart\.\w+$/i)]);
  expect(Object.keys((await intel('find_implementations', { symbol: abstract[0] })).implementations)).toEqual([
    abstract[1],
  ]);

  const family = await intel('find_references', { symbol: abstract[0] });
  expect([placesOf(family.references).length, family.possible]).toEqual([1, undefined]);

  expect(await intel('diagnostics', { file_path: user })).toMatchObject({ files_checked: 1, errors: {} });
  const { new_errors, new_errors_note } = await edit(user, ...fault);
  // On a busy machine the wait can run out, and the answer must then say so.
  if (new_errors) expect(placesOf(new_errors)).toEqual([`${user}:${line + 1}`]);
  else expect(new_errors_note).toContain(`Not checked within 2 s: ${user}`);
  expect(placesOf((await intel('diagnostics')).errors)).toEqual([`${user}:${line + 1}`]);

  // Another program undoes the edit and moves the lines.
  write({ [user]: `\r\n${files[user]}` });
  expect(placesOf((await references()).references)).toEqual(marked({ ...files, [user]: read(user) }));
  expect((await intel('diagnostics')).errors).toEqual({});
  write({ [user]: files[user] });

  const preview = await intel('rename_symbol', { symbol, new_name: newName, dry_run: true });
  expect(preview).toMatchObject({ ok: true, dry_run: true });
  expect(contents(root)).toEqual(start);
  const renamed = await intel('rename_symbol', { symbol, new_name: newName });
  expect(placesOf(renamed.not_changed)).toEqual(['page.html:1']);
  expect(renamed.new_errors ?? {}).toEqual({});
  for (const [path, text] of Object.entries(files))
    expect(read(path)).toBe(text.replace(/[^\n]*cart!/g, (own) => own.replace(name, newName)));
  const after = await intel('find_references', { symbol: symbol.replace(name, newName) });
  expect(placesOf(after.references)).toEqual(marked(files));
  await invoke('undo_edit', { change_id: renamed.change_id });
  // Nothing of the server's own is left in the repository either.
  expect(contents(root)).toEqual(start);
}
