import { execFileSync } from 'node:child_process';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { commandLine } from '@/clients/common/quoting';
import { onPosix } from '../support/systems';

test.runIf(onPosix)('sh hands every word and variable over unchanged', () => {
  const word = fc.string({ unit: fc.constantFrom(...`'"\\$\`;&|*?~#!%(){} \n-aé`) });
  const survives = fc.property(fc.array(word), word, (words, value) => {
    const launch = {
      command: '/bin/sh',
      args: ['-c', 'printf "%s\\0" "$VALUE" "$@"', 'sh', ...words],
      env: { VALUE: value },
    };
    const printed = execFileSync('/bin/sh', ['-c', commandLine(launch, 'sh')], { encoding: 'utf8' });
    expect(printed.split('\0')).toEqual([value, ...words, '']);
  });
  fc.assert(survives, { seed: 1, numRuns: 50 });
});

const launch = {
  command: 'C:\\Program Files\\node.exe',
  args: ["C:\\O'Neil\u2019s $x\\100% & more\\", 'hook'],
  env: { DECKHAND_HOME: 'D:\\R&D (1)' },
};

test.each([
  [
    'powershell',
    `C:\\Program\` Files\\node.exe $($env:DECKHAND_HOME = 'D:\\R&D (1)') 'C:\\O''Neil\u2019\u2019s $x\\100% & more\\' hook`,
  ],
  [
    'cmd',
    `set DECKHAND_HOME=D:\\R^&D ^(1^)&& @"C:\\Program Files\\node.exe" "C:\\O'Neil\u2019s $x\\100"^%" & more\\\\" hook`,
  ],
] as const)('a line for %s follows its quoting rules', (shell, line) => {
  expect(commandLine(launch, shell)).toBe(line);
});
