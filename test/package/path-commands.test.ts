import { execFileSync } from 'node:child_process';
import { readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { VERSION } from '@shared/version';
import { addCommandsToPath, forwardingScript, removeCommandsFromPath } from '@/clients/path-commands';
import { configureRuntime } from '@/platform/processes/runtime';
import { program, scratchFolder, writeFiles } from '../support/sandbox';
import { onPosix } from '../support/systems';

test.runIf(onPosix)("commands join the shell's PATH and leave it, past another program's", () => {
  configureRuntime({ programs: dirname(program('deckhand')) });
  const files = { '.profile': 'EDITOR=vi\n', '.local/bin/handoff': '#!/usr/bin/python3\n' };
  const home = writeFiles(join(scratchFolder(), "Ann's home"), files);
  const machine = { platform: process.platform, home, env: { HOME: home, SHELL: '/bin/sh', PATH: '/usr/bin:/bin' } };

  addCommandsToPath(machine);
  expect(addCommandsToPath(machine)).toMatchObject({
    installed: ['deckhand', 'handover', 'handy-coder-mcp'],
    taken: ['handoff'],
  });
  const output = execFileSync('/bin/sh', ['-c', '. ~/.profile; deckhand --version'], { env: machine.env });
  expect(String(output).trim()).toBe(VERSION);

  expect(removeCommandsFromPath(machine).installed).toEqual([]);
  expect(readdirSync(join(home, '.local/bin'))).toEqual(['handoff']);
  for (const [path, text] of Object.entries(files)) expect(readFileSync(join(home, path), 'utf8')).toBe(text);
});

test.runIf(onPosix)('off and on again restores the profile, though the old line is still in effect', () => {
  const home = scratchFolder();
  const startedWith = (PATH: string) => ({ platform: process.platform, home, env: { SHELL: '/bin/sh', PATH } });
  addCommandsToPath(startedWith('/bin'));
  const laterRun = startedWith(`/bin:${home}/.local/bin`);
  removeCommandsFromPath(laterRun);
  addCommandsToPath(laterRun);
  expect(readFileSync(join(home, '.profile'), 'utf8')).toContain('.local/bin');
});

test('Windows: a command script does not spell out the name of the user', () => {
  const machine = { platform: 'win32' as const, home: 'C:\\Users\\Zoë', env: {} };
  const node = 'C:\\Users\\Zoë\\AppData\\Local\\Deckhand\\node.exe';
  expect(forwardingScript(machine, [node, 'D:\\100%\\deckhand.cjs']).split('\r\n')[1]).toBe(
    '@"%~dp0..\\..\\Deckhand\\node.exe" "D:\\100%%\\deckhand.cjs" %*',
  );
});
