import { readdirSync, readFileSync, realpathSync, rmSync, utimesSync } from 'node:fs';
import { basename, join } from 'node:path';
import { beforeEach, expect, test, vi } from 'vitest';
import { dataPath } from '@/platform/files/paths';
import { installRuntime } from '@/platform/processes/packaged-runtime';
import { configureRuntime, lastingCommand } from '@/platform/processes/runtime';
import { scratchFolder, writeFiles } from '../support/sandbox';
import { pretendPlatform } from '../support/systems';

// As in Electron on Windows, where `rmSync` enters a junction.
vi.mock('node:fs', async (original) => {
  const fs = await original<typeof import('node:fs')>();
  const rmSync: typeof fs.rmSync = (path, options) => {
    if (fs.existsSync(path)) fs.rmSync(fs.realpathSync(path), options);
    fs.rmSync(path, { force: true });
  };
  return { ...fs, rmSync };
});

const packaged = (id: string) => writeFiles(scratchFolder(), { 'runtime-id': id, 'dist/node/deckhand.cjs': id });

beforeEach(() => void (process.env.DECKHAND_HOME = scratchFolder()));

test('a command stays the same across an update, and leads to the new version', () => {
  configureRuntime(installRuntime(packaged('1')));
  const command = lastingCommand('deckhand');
  configureRuntime(installRuntime(packaged('2')));
  expect(lastingCommand('deckhand')).toEqual(command);
  expect(readFileSync(command[1], 'utf8')).toBe('2');
});

test('a replaced copy is kept for two weeks from the day it was replaced', () => {
  const age = (id: string) => utimesSync(dataPath('runtime', id), 0, 0);
  installRuntime(packaged('1'));
  age('1');
  installRuntime(packaged('2'));
  expect(readdirSync(dataPath('runtime')).sort()).toEqual(['1', '2', 'current']);
  ['1', '2'].forEach(age);
  installRuntime(packaged('2'));
  expect(readdirSync(dataPath('runtime')).sort()).toEqual(['2', 'current']);
});

test('Windows: an update leaves the copy that running servers use', () => {
  pretendPlatform('win32');
  const { programs } = installRuntime(packaged('1'));
  installRuntime(packaged('2'));
  expect(readdirSync(programs)).toEqual(['deckhand.cjs']);
});

test('a copy that lost a file, or a link that leads nowhere, is restored', () => {
  const { programs } = installRuntime(packaged('1'));
  rmSync(join(programs, 'deckhand.cjs'));
  installRuntime(packaged('1'));
  expect(readdirSync(programs)).toEqual(['deckhand.cjs']);
  rmSync(dataPath('runtime', '1'), { recursive: true });
  installRuntime(packaged('2'));
  expect(basename(realpathSync(dataPath('runtime', 'current')))).toBe('2');
});

test('a data folder that cannot take the copy is named', () => {
  writeFiles(dataPath(), { runtime: 'a file in the way' });
  expect(() => installRuntime(packaged('1'))).toThrow(`could not be copied to ${dataPath('runtime')}`);
});
