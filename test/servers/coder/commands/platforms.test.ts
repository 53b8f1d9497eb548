import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { parsePs, parseWindowsListing } from '@/platform/processes/process-table';
import { membersOf } from '@/platform/processes/process-tree';
import { mergePaths, systemDefaults, withVariables } from '@/servers/coder/commands/environment';
import { findProgram, invocationOf, isExecutable } from '@/servers/coder/commands/programs';
import { startCommand } from '@/servers/coder/commands/session-commands';
import { chooseShell, shellInvocation } from '@/servers/coder/commands/shell';
import { scratchFolder, writeFiles } from '../../../support/sandbox';
import { onPosix, pretendPlatform } from '../../../support/systems';

// These systems cannot run here, so their logic is given hand-written listings and file names.
const env = { PATH: '.;C:\\node;C:\\Windows', COMSPEC: 'C:\\Windows\\cmd.exe' };
const FILES = ['npm.exe', 'C:\\node\\npm', 'C:\\node\\npm.cmd', 'C:\\Windows\\powershell.exe', 'C:\\Windows\\cmd.exe'];
const exists = (path: string) => FILES.includes(path);

test('Windows: a program is its shim on PATH, never a file in the working folder', () => {
  expect(findProgram('npm', env, 'win32', exists)).toBe('C:\\node\\npm.cmd');
  expect(findProgram('npm', { PATH: '"C:\\node"' }, 'win32', exists)).toBe('C:\\node\\npm.cmd');
});

test.runIf(onPosix)(
  'Windows: an alias of the Store, a link that cannot be followed, is a program, and text is not',
  () => {
    const folder = writeFiles(scratchFolder(), { 'notes.txt': '', 'folder.exe/a': '' });
    symlinkSync('nowhere', join(folder, 'python.exe'));
    pretendPlatform('win32');
    const names = ['python.exe', 'notes.txt', 'folder.exe', 'missing.exe'];
    expect(names.filter((name) => isExecutable(join(folder, name)))).toEqual(['python.exe']);
  },
);

test('Windows: cmd.exe is not started in a network folder, which it would leave for the Windows folder', () => {
  const { signal } = new AbortController();
  const spec = { ...shellInvocation('cmd.exe', 'dir'), line: 'dir', cwd: '\\\\host\\share\\shop', env };
  expect(() => startCommand({ session: { closed: signal }, signal } as any, spec)).toThrow('network folder');
});

test('Windows: arguments to a shim stay text', () => {
  expect(invocationOf('C:\\my node\\npm.cmd', ['a&b', '%X%"', 'c\\'], env, 'win32')).toEqual({
    file: env.COMSPEC,
    args: ['/d', '/s', '/c', String.raw`""C:\my node\npm.cmd" ^"a^&b^" ^^^"^^^%X^^^%\^^^"^^^" ^"c\\^""`],
    verbatim: true,
  });
  expect(() => invocationOf('npm.cmd', ['a\nb'], env, 'win32')).toThrow('line break');
  expect(invocationOf('git.exe', ['a&b'], env, 'win32')).toEqual({ file: 'git.exe', args: ['a&b'] });
});

test('Windows: the shell is PowerShell unless another is named', () => {
  const powershell = chooseShell(undefined, env, 'win32', exists);
  expect(shellInvocation(powershell, 'dir')).toMatchObject({
    file: 'C:\\Windows\\powershell.exe',
    args: [
      '-NoLogo',
      '-NoProfile',
      '-NonInteractive',
      '-ExecutionPolicy',
      'RemoteSigned',
      '-Command',
      expect.stringContaining('; dir\n'),
    ],
  });
  const cmd = chooseShell('cmd', env, 'win32', exists);
  expect(shellInvocation(cmd, 'echo "a"').args.at(-1)).toBe('"chcp 65001>nul & echo "a""');
  expect(() => shellInvocation(cmd, 'a\nb')).toThrow('first line');
});

test('Windows: a variable replaces one that differs only in case', () => {
  expect(withVariables({ Path: 'old' }, { path: 'new' }, 'win32')).toEqual({ PATH: 'new' });
});

test('Windows: a shell gets the variables that clients leave out', () => {
  expect(systemDefaults({ SystemRoot: 'D:\\Win' }, 'win32')).toMatchObject({
    PATHEXT: expect.stringContaining('.CMD'),
    PYTHONIOENCODING: 'utf-8',
    COMSPEC: 'D:\\Win\\System32\\cmd.exe',
  });
});

test('Windows: a tree includes orphans, but not strangers that were given a used id', () => {
  const leader = { pid: 10, spawnedBetween: [1000, 1005] as [number, number] };
  const family = '11 10 1100\r\n12 11 1200\r\n20 10 500\r\n21 11 600\r\n';
  expect(membersOf(parseWindowsListing(`10 1 1002\r\n${family}`), [leader])).toEqual([10, 11, 12]);
  const reused = parseWindowsListing(`10 2 5000\r\n30 10 5100\r\n${family}`);
  expect(membersOf(reused, [leader])).toEqual([11, 12]);
  expect(membersOf(reused.slice(1), [{ ...leader, exitedAt: 2000 }])).toEqual([11, 12]);
});

test('macOS: a tree is the group, the marked daemons and their children', () => {
  const listing = `   10     5    10 Ss   sh -c serve
   11     1    10 S    sleep 5
   12     1    12 Ss   daemon HOME=/Users/a MARK=1/2/
   13    12    13 S    worker
   14    10    10 Z    <defunct>
   15     1    15 S    other MARK=1/20/`;
  expect(membersOf(parsePs(listing, 'MARK=1/2/'), [{ pid: 10, spawnedBetween: [0, 0] }])).toEqual([10, 11, 12, 13]);
});

test('macOS: the login PATH beats that of the Dock, and an activated environment beats both', () => {
  expect(mergePaths('/usr/bin:/bin', '/opt/homebrew/bin:/usr/bin')).toBe('/opt/homebrew/bin:/usr/bin:/bin');
  expect(mergePaths('/p/.venv/bin:/usr/bin', '/opt/bin:/usr/bin')).toBe('/p/.venv/bin:/opt/bin:/usr/bin');
});
