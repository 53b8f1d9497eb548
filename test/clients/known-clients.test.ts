import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { format } from 'oxfmt';
import { expect, test } from 'vitest';
import { CLIENTS } from '@/clients/catalog';
import { projectRoot } from '../../build/aliases.js';

test('shared/known-clients.ts says what the descriptions say (--update rewrites it)', async () => {
  const aliases = Object.fromEntries(
    CLIENTS.map(({ id, agentName = id, agentAliases = [] }) => [agentName, agentAliases]),
  );
  const skills = CLIENTS.flatMap((client) => client.skills ?? []).toSorted((a, b) => (a.project < b.project ? -1 : 1));
  const constant = (name: string, value: unknown) => `export const ${name} = ${JSON.stringify(value)};`;
  const source = `
    // Generated from electron/clients/descriptions, for the layers that may not import them. Do not edit it; run
    // \`npm test -- known-clients --update\`.

    ${constant('AGENT_ALIASES: Record<string, string[]>', aliases)}

    ${constant(
      'CLIENT_GUARDED_NAMES',
      CLIENTS.flatMap(({ guardedNames }) => guardedNames),
    )}

    ${constant('CLIENT_SKILLS', skills)}

    ${constant(
      'PROJECT_VARIABLES',
      CLIENTS.flatMap(({ projectVariable }) => projectVariable ?? []),
    )}

    ${constant(
      'FOLDERS_VARIABLES',
      CLIENTS.flatMap(({ foldersVariable }) => foldersVariable ?? []),
    )}

    ${constant(
      'PROGRAM_FOLDERS',
      CLIENTS.flatMap(({ programFolder }) => programFolder ?? []),
    )}

    ${constant(
      'CLIENTS_WITH_HOOKS',
      CLIENTS.filter(({ hooks }) => hooks).map(({ id }) => id),
    )}`;
  const style = JSON.parse(readFileSync(join(projectRoot, '.oxfmtrc.json'), 'utf8'));
  const { code } = await format('known-clients.ts', source, style);
  await expect(code).toMatchFileSnapshot('../../shared/known-clients.ts');
});
