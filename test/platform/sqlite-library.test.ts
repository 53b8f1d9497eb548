import { expect, onTestFinished, test, vi } from 'vitest';

test('the SQLite of this Node has full-text search', async () => {
  const Sqlite = (await import('@/platform/storage/sqlite-library')).sqliteLibrary();
  const database = new Sqlite(':memory:');
  database.exec("CREATE VIRTUAL TABLE notes USING fts5(text); INSERT INTO notes VALUES ('paid in full')");
  expect(database.prepare("SELECT text FROM notes('paid')").pluck().all()).toEqual(['paid in full']);
});

/** Chooses between stand-ins for the two packages, of which those in `faults` do not load. */
async function choose(napi: string, faults: Record<string, string> = {}) {
  const standIn = (name: string) =>
    class {
      static packageName = name;
      constructor() {
        if (faults[name]) throw new Error(faults[name]);
      }
      close() {}
    };
  const real = process.versions.napi;
  Object.defineProperty(process.versions, 'napi', { value: napi });
  vi.resetModules();
  vi.doMock('node:module', () => ({ createRequire: () => standIn }));
  onTestFinished(() => {
    Object.defineProperty(process.versions, 'napi', { value: real });
    vi.doUnmock('node:module');
  });
  return ((await import('@/platform/storage/sqlite-library')).sqliteLibrary() as any).packageName;
}

test.each([
  ['9', {}, 'better-sqlite3'],
  ['10', {}, 'better-sqlite3-napi'],
  ['10', { 'better-sqlite3-napi': "version `GLIBC_2.34' not found" }, 'better-sqlite3'],
])('with Node-API %s and the faults %j, %s is used', async (napi, faults, name) => {
  expect(await choose(napi, faults)).toBe(name);
});

test('when neither loads, the error gives both reasons', async () => {
  const faults = { 'better-sqlite3-napi': 'too old', 'better-sqlite3': 'No bindings file. Tried:\n → a\n → b' };
  await expect(choose('10', faults)).rejects.toMatchObject({
    code: 'SQLITE_NOT_BUILT',
    message: expect.stringMatching(/: too old; No bindings file\.$/),
  });
});
