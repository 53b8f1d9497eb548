import { bearer, type ClientDescription, typedStdio } from '../common/client-description';
import { movableFolder } from '../common/machine';

const inContinue = movableFolder('CONTINUE_GLOBAL_DIR', '.continue');
const frontMatter = 'alwaysApply: true';

export const continueClient: ClientDescription = {
  id: 'continue',
  name: 'Continue',
  guardedNames: ['.continue'],
  user: (machine) => ({
    config: inContinue(machine, 'mcpServers/deckhand.yaml'),
    instructions: { path: inContinue(machine, 'rules/deckhand.md'), frontMatter },
  }),
  project: {
    config: '.continue/mcpServers/deckhand.yaml',
    instructions: { path: '.continue/rules/deckhand.md', frontMatter },
  },
  throughWsl: true,
  markers: (machine) => [inContinue(machine)],
  tellsProject: 'yes',
  format: 'yaml',
  serversKey: 'mcpServers',
  ownFileHeader: { name: 'deckhand', version: '1.0.0', schema: 'v1' },
  entryDefaults: { name: 'deckhand' },
  // Despite its name, it also limits each call.
  toolTimeout: { key: 'connectionTimeout', unit: 'milliseconds' },
  stdio: typedStdio,
  http: ({ url, tokenVariable }) => ({
    type: 'streamable-http',
    url,
    requestOptions: bearer(`\${{ secrets.${tokenVariable} }}`),
  }),
  advice: 'Reload Continue in your editor. It uses servers in agent mode only.',
};
