import { test } from 'vitest';
import { go, python, typescript } from './projects';
import { expectWholeRound } from './support';

test.for([
  ['tsc', typescript],
  ['typescript-language-server', typescript],
  ['pyright-langserver', python],
  ['gopls', go],
] as const)('%s resolves, checks and renames', { timeout: 180_000 }, ([program, project], context) =>
  expectWholeRound(context, program, project),
);
