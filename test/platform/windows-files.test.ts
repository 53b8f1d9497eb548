import { symlinkSync } from 'node:fs';
import { createServer } from 'node:net';
import { join } from 'node:path';
import { expect, test, vi } from 'vitest';
import { retryWhileOpen, watchable, windowsPathFault } from '@/platform/files/windows-files';
import { listen } from '@/platform/net/listen';
import { scratchFolder } from '../support/sandbox';
import { pretendPlatform } from '../support/systems';

test.each([
  ['C:\\shop', 'C:\\shop\\src\\console.ts', undefined],
  ['C:\\shop', 'C:\\shop\\src\\NUL', 'unusable_name'],
  ['C:\\shop', 'C:\\shop\\COM¹.txt', 'unusable_name'],
  ['C:\\shop', 'C:\\shop\\aux.c', 'unusable_name'],
  ['C:\\shop', 'C:\\shop\\a.txt:hidden', 'unusable_name'],
  ['C:\\shop', 'C:\\shop\\notes.\\a', 'unusable_name'],
  ['C:\\shop', '\\\\host\\share\\a', 'other_share'],
  ['\\\\wsl$\\Debian\\shop', '\\\\WSL$\\debian\\shop\\a', undefined],
])('Windows: in %s, %s is %s', (root, path, fault) => {
  expect(windowsPathFault(root, path)).toBe(fault);
});

test('a file that is open for a moment is tried again, on Windows alone', () => {
  const busyOnce = () =>
    vi
      .fn(() => 'replaced')
      .mockImplementationOnce(() => {
        throw Object.assign(new Error('in use'), { code: 'EPERM' });
      });
  expect(retryWhileOpen(busyOnce(), 'win32')).toBe('replaced');
  expect(() => retryWhileOpen(busyOnce(), 'linux')).toThrow('in use');
});

test('Windows: a folder is watched under its real name', () => {
  const [folder, alias] = [scratchFolder(), join(scratchFolder(), 'RUNNER~1')];
  symlinkSync(folder, alias, 'junction');
  pretendPlatform('win32');
  expect(watchable(alias)).toBe(folder);
});

test('Windows: a reserved port counts as taken', async () => {
  pretendPlatform('win32');
  const server = createServer();
  vi.spyOn(server, 'listen').mockImplementation(() => {
    throw Object.assign(new Error('permission denied'), { code: 'EACCES' });
  });
  await expect(listen(server, '127.0.0.1', 0)).rejects.toMatchObject({ code: 'PORT_IN_USE' });
});
