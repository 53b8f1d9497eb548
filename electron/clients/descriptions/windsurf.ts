import { existsSync } from 'node:fs';
import { bearer, type ClientDescription, type ClientFiles, plainStdio } from '../common/client-description';
import { inAppData, inHome, type Machine, pathInUse } from '../common/machine';

/** The folder of Devin Local, which follows Windsurf's Cascade. */
function inDevin(machine: Machine, name: string): string {
  return machine.platform === 'win32' ? inAppData(machine, 'devin', name) : inHome(machine, '.config/devin', name);
}

const inCascade = (machine: Machine, name: string): string => inHome(machine, '.codeium/windsurf', name);

function userFiles(machine: Machine): ClientFiles {
  const [cascade, devin] = [inCascade(machine, 'mcp_config.json'), inDevin(machine, 'mcp_config.json')];
  const hasOnlyDevin = existsSync(inDevin(machine, '')) && !existsSync(inCascade(machine, ''));
  const config = hasOnlyDevin ? devin : pathInUse(cascade, devin);
  const rules = [{ path: inCascade(machine, 'memories/global_rules.md') }, { path: inDevin(machine, 'AGENTS.md') }];
  return { config, instructions: config === devin ? rules.toReversed() : rules };
}

export const windsurf: ClientDescription = {
  id: 'windsurf',
  name: 'Windsurf',
  guardedNames: ['.windsurf', '.devin'],
  user: userFiles,
  markers: (machine) => [inCascade(machine, ''), inDevin(machine, '')],
  tellsProject: 'unknown',
  format: 'json',
  serversKey: 'mcpServers',
  entryKeys: { url: 'serverUrl' },
  stdio: plainStdio,
  http: ({ url, tokenVariable }) => ({ serverUrl: url, ...bearer(`\${env:${tokenVariable}}`) }),
  advice: "Refresh the servers in Windsurf's MCP settings.",
};
