import { lstatSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { type RunOptions, sandbox } from '../support/sandbox';

export const read = (...path: string[]) => readFileSync(join(...path), 'utf8');
export const readJson = (...path: string[]) => JSON.parse(read(...path));
export const named = (...ids: string[]) => ids.flatMap((id) => ['--client', id]);

/** Replaces text in a file as a person would, and fails if it is not there. */
export function change(path: string, from: string | RegExp, to: string) {
  expect(read(path)).toMatch(from);
  writeFileSync(path, read(path).replace(from, to));
}

/** Every file and folder under `root`, with each file's text and mode. */
export function snapshot(root: string) {
  const paths = readdirSync(root, { recursive: true, encoding: 'utf8' }).filter(
    (path) => !/^(data|\.git)\b(?!hub)/.test(path),
  );
  return Object.fromEntries(
    paths.map((path) => {
      const stats = lstatSync(join(root, path));
      return [path, stats.isFile() ? [read(root, path), stats.mode] : stats.isSymbolicLink() ? 'link' : 'folder'];
    }),
  );
}

/** A sandbox whose PATH shows none of the clients that the machine may have. */
export function user() {
  const box = sandbox();
  box.env.PATH = join(box.folder, 'bin');
  const setup = (args: string[] = [], options?: RunOptions) =>
    box.run(['deckhand', 'setup', '--yes', ...args], options);
  async function doctor(...args: string[]) {
    const { code, stdout } = await box.run(['deckhand', 'doctor', '--json', ...args]);
    const { clients } = JSON.parse(stdout);
    return { code, clients, results: Object.fromEntries(clients.map(({ name, result }: any) => [name, result])) };
  }
  /** Leaves in our records only what the first release wrote. */
  function ageRecords() {
    const folder = join(box.data, 'clients/installs');
    for (const name of readdirSync(folder)) {
      const { site, choices } = readJson(folder, name).value;
      writeFileSync(join(folder, name), JSON.stringify({ version: 1, value: { site, choices } }));
    }
  }
  return { ...box, setup, doctor, ageRecords };
}
