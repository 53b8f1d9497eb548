import { bearer, type ClientDescription } from '../common/client-description';
import { inAppData, inXdgConfig, joinOn, type Machine } from '../common/machine';

function inGoose(machine: Machine, ...segments: string[]): string {
  const { platform, env } = machine;
  if (env.GOOSE_PATH_ROOT) return joinOn(machine, env.GOOSE_PATH_ROOT, 'config', ...segments);
  return platform === 'win32'
    ? inAppData(machine, 'Block/goose/config', ...segments)
    : inXdgConfig(machine, 'goose', ...segments);
}

export const goose: ClientDescription = {
  id: 'goose',
  name: 'Goose',
  guardedNames: ['.goose'],
  user: (machine) => ({
    config: inGoose(machine, 'config.yaml'),
    instructions: { path: inGoose(machine, '.goosehints') },
  }),
  markers: (machine) => [inGoose(machine)],
  tellsProject: 'yes',
  format: 'yaml',
  serversKey: 'extensions',
  entryDefaults: {
    name: 'deckhand',
    description: 'Project search, workspace tools and shared memory',
    enabled: true,
  },
  toolTimeout: { key: 'timeout', unit: 'seconds', formerly: 300 },
  entryKeys: { command: 'cmd', env: 'envs', url: 'uri' },
  stdio: ({ command, args, env }) => ({ type: 'stdio', cmd: command, args, ...(env && { envs: env }) }),
  http: ({ url, tokenVariable }) => ({
    type: 'streamable_http',
    uri: url,
    env_keys: [tokenVariable],
    ...bearer(`\${${tokenVariable}}`),
  }),
  advice: 'Start a new Goose session to use it.',
};
