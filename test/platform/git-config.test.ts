import { join } from 'node:path';
import { expect, test } from 'vitest';
import { isBare } from '@/platform/git/worktrees';
import { scratchFolder, writeFiles } from '../support/sandbox';

test.for([
  ['[core]\n\tbare = true\n', true],
  ['[core] bare = yes\n', true],
  ['\uFEFF[Core]\r\n\tBare\r\n', true],
  ['[core]\n\tbare = true\n\tbare = false\n', false],
  ['[tool]\n\tbare = true\n', false],
] as const)('%j makes a repository bare: %s', ([config, expected]) => {
  expect(isBare(writeFiles(join(scratchFolder(), 'repository.git'), { config }))).toBe(expected);
});
