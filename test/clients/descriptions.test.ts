import { expect, test } from 'vitest';
import { canonicalAgent } from '@shared/agent-names';
import { CLIENTS } from '@/clients/catalog';
import { hasGuardedName } from '@/servers/coder/changes/guarded-names';

test("a client's configs and hooks in a project are guarded", () => {
  const files = CLIENTS.flatMap(({ project }) => [
    project?.config,
    project?.otherConfig,
    project?.formerConfig?.path,
    project?.hooks,
  ]);
  expect(files.filter((path) => path && !hasGuardedName(path))).toEqual([]);
});

test("a client's id and its name are one agent in memory, and no other client's", () => {
  const agents = CLIENTS.map(({ id }) => canonicalAgent(id));
  expect(CLIENTS.map(({ name }) => canonicalAgent(name))).toEqual(agents);
  expect(new Set(agents).size).toBe(CLIENTS.length);
});

test('the clients that a description names exist', () => {
  const named = CLIENTS.flatMap(({ hooks }) => hooks?.guest ?? []).flatMap(({ hosts, readsEntriesOf = [] }) => [
    ...hosts,
    ...readsEntriesOf.map(({ id }) => id),
  ]);
  expect(CLIENTS.map(({ id }) => id)).toEqual(expect.arrayContaining(named));
});
