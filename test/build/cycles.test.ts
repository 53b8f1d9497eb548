import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join, posix } from 'node:path';
import { expect, test } from 'vitest';
import { projectRoot } from '../../build/aliases.js';

const sources = ['electron', 'shared', 'renderer']
  .flatMap((top) => readdirSync(join(projectRoot, top), { recursive: true }).map((name) => `${top}/${name}`))
  .map((path) => path.replaceAll('\\', '/'))
  .filter((path) => /\.tsx?$/.test(path));

/** The linter's own rule sees neither types, `import()` nor folders. */
const imports = sources.flatMap((from) =>
  [
    ...readFileSync(join(projectRoot, from), 'utf8').matchAll(/(?:from |import\()'((?:\.|@\/|@shared\/)[^']*)'/g),
  ].flatMap(([, name]) => {
    const base =
      name[0] === '.' ? posix.join(posix.dirname(from), name) : name.replace(/^@\//, 'electron/').replace(/^@/, '');
    const to = ['.ts', '.tsx', '/index.ts']
      .map((ending) => base + ending)
      .find((path) => existsSync(join(projectRoot, path)));
    return to ? [[from, to]] : [];
  }),
);

function cycleIn(edges: string[][]) {
  const next = new Map<string, Set<string>>();
  for (const [from, to] of edges) if (from !== to) next.set(from, (next.get(from) ?? new Set()).add(to));
  const cleared = new Set<string>();
  function follow(path: string[]): string[] | undefined {
    for (const to of next.get(path.at(-1)!) ?? []) {
      if (path.includes(to)) return [...path.slice(path.indexOf(to)), to];
      const cycle = cleared.has(to) ? undefined : follow([...path, to]);
      if (cycle) return cycle;
    }
    cleared.add(path.at(-1)!);
  }
  return [...next.keys()].map((start) => follow([start])).find(Boolean);
}

test('no files, and no folders, import each other in a circle', () => {
  expect(cycleIn(imports)).toBeUndefined();
  expect(cycleIn(imports.map((edge) => edge.map(posix.dirname)))).toBeUndefined();
  expect(cycleIn([...imports, ['shared/errors.ts', 'electron/engine/engine.program.ts']])).toContain(
    'shared/errors.ts',
  );
});
