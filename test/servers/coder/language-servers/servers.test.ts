import { test } from 'vitest';
import { go, python, typescript } from './projects';
import { wholeRound } from './support';

test.for([
  ['tsc', typescript],
  ['typescript-language-server', typescript],
  ['pyright-langserver', python],
  ['gopls', go],
] as const)('%s resolves, checks and renames', { timeout: 180_000 }, ([program, project], context) =>
  wholeRound(context, program, project),
);
