import { spawnSync } from 'node:child_process';
import { existsSync, mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { projectRoot } from '../../build/aliases.js';
import { cleanEnvironment, connect, note } from './harness.js';

const fromNpm = (folder, name, version, entry) => ({
  command: [process.execPath, join(projectRoot, '.cache', folder, 'node_modules', name, entry)],
  install: `npm install --prefix .cache/${folder} --ignore-scripts ${name}@${version}`,
});

const fromPyPi = (folder, packages, program) => ({
  command: [join(projectRoot, '.cache', folder, 'bin', program)],
  install: `python3 -m venv .cache/${folder} && .cache/${folder}/bin/pip install ${packages}`,
});

/** Those that call home run with no network. */
const PEERS = {
  'filesystem server': {
    command: [
      process.execPath,
      join(projectRoot, 'node_modules/@modelcontextprotocol/server-filesystem/dist/index.js'),
    ],
    install: 'npm ci',
  },
  'Desktop Commander': {
    ...fromNpm('peers', '@wonderwhy-er/desktop-commander', '0.2.52', 'dist/index.js'),
    callsHome: true,
  },
  repomix: fromNpm('repomix', 'repomix', '1.14.0', 'bin/repomix.cjs'),
  Handoff: fromPyPi('handoff', 'ai-handoff==0.3.1', 'handoff'),
  // model2vec does not start with version 1 of tokenizers.
  semble: { ...fromPyPi('semble', "'semble[mcp]==0.7.0' 'tokenizers<1'", 'semble'), callsHome: true },
  Entire: {
    command: [join(projectRoot, '.cache', 'entire', 'entire')],
    install: 'GOBIN=$PWD/.cache/entire go install github.com/entireio/cli/cmd/entire@f446dcfc',
    callsHome: true,
  },
  Serena: { ...fromPyPi('serena-agent', 'serena-agent==2.1.0 pyright==1.1.403', 'serena'), callsHome: true },
};

const reported = new Set();

function leaveOut(name, remedy) {
  if (!reported.has(name)) note(`${name} is left out. ${remedy}`);
  reported.add(name);
}

/** The command that starts a peer. For one that is absent it says so, once, and gives undefined. */
export function peerCommand(name, ...args) {
  const { command, install, callsHome } = PEERS[name];
  if (!existsSync(command.at(-1))) return leaveOut(name, `Install it with \`${install}\`.`);
  if (!callsHome) return [...command, ...args];
  if (spawnSync('unshare', ['-rn', 'true']).status === 0) return ['unshare', '-rn', ...command, ...args];
  return leaveOut(name, 'It needs `unshare`, to be kept off the network.');
}

export function connectCommander(cwd) {
  const command = peerCommand('Desktop Commander', '--no-onboarding');
  return command && connect(command, { cwd, env: { ...cleanEnvironment(), DESKTOP_COMMANDER_DISABLE_TELEMETRY: '1' } });
}

/** With a language server that is installed, since it would otherwise download one. By default, the Pyright beside it. */
export function connectSerena(cwd, { language, program, variables } = {}) {
  const command = peerCommand('Serena', 'start-mcp-server', '--project', cwd);
  if (!command) return undefined;
  const env = {
    ...cleanEnvironment(),
    ...variables,
    SERENA_USAGE_REPORTING: 'false',
    PYRIGHT_PYTHON_IGNORE_WARNINGS: '1',
  };
  const pyright = join(dirname(PEERS.Serena.command[0]), 'pyright-langserver');
  const config = {
    agent_interface: 'TOOLS',
    web_dashboard: false,
    ls_specific_settings: { [language ?? 'python']: { ls_path: program ?? pyright } },
    projects: [],
  };
  if (language) {
    mkdirSync(join(cwd, '.serena'));
    writeFileSync(
      join(cwd, '.serena/project.yml'),
      JSON.stringify({ project_name: 'bench', language_servers: [language] }),
    );
  }
  mkdirSync(join(env.HOME, '.serena'));
  writeFileSync(join(env.HOME, '.serena/serena_config.yml'), JSON.stringify(config));
  return connect(command, { cwd, env });
}

const SEMBLE_MODEL = '.cache/semble/model';

/** Gives a way to start semble's server on one cache of its own, or undefined. */
export function sembleStarter(cwd) {
  const command = peerCommand('semble');
  if (!command) return undefined;
  const env = { ...cleanEnvironment(), SEMBLE_MODEL_NAME: join(projectRoot, SEMBLE_MODEL) };
  if (existsSync(env.SEMBLE_MODEL_NAME)) return () => connect(command, { cwd, env });
  return leaveOut('semble', `Put the files of minishlab/potion-code-16M-v2 in ${SEMBLE_MODEL}.`);
}
