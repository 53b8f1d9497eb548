import { homedir } from 'node:os';
import { bearer, type ClientDescription } from '../common/client-description';
import { inAppData, joinOn, type Machine, movableFolder, pathInUse } from '../common/machine';
import { isTable, type Table } from '../editors/editor';

const SETTINGS = 'settings/cline_mcp_settings.json';
/** Where older versions of the VS Code extension keep their settings. */
const EXTENSION_STORAGE = 'Code/User/globalStorage/saoudrizwan.claude-dev';
const inCline = movableFolder('CLINE_DIR', '.cline');

function configPath(machine: Machine): string {
  const { CLINE_MCP_SETTINGS_PATH, CLINE_DATA_DIR } = machine.env;
  if (CLINE_MCP_SETTINGS_PATH) return CLINE_MCP_SETTINGS_PATH;
  if (CLINE_DATA_DIR) return joinOn(machine, CLINE_DATA_DIR, SETTINGS);
  return pathInUse(inCline(machine, 'data', SETTINGS), inAppData(machine, EXTENSION_STORAGE, SETTINGS));
}

/** Cline reads either shape, and nests the command under `transport` when it takes over older settings. */
function flattened(entry: Table): Table {
  const { transport, ...rest } = entry;
  return isTable(transport) ? { ...rest, ...transport } : entry;
}

export const cline: ClientDescription = {
  id: 'cline',
  name: 'Cline',
  guardedNames: ['.cline', '.clinerules'],
  user: (machine) => ({ config: configPath(machine), instructions: { path: inCline(machine, 'rules/deckhand.md') } }),
  markers: (machine) => [inCline(machine), inAppData(machine, EXTENSION_STORAGE)],
  program: 'cline',
  tellsProject: 'has-none',
  format: 'json',
  serversKey: 'mcpServers',
  toolTimeout: { key: 'timeout', unit: 'seconds', formerly: 300 },
  restoreEntry: flattened,
  // Servers otherwise inherit the folder in which the editor or Cline's hub was first started: often another project.
  stdio: (launch) => ({ ...launch, cwd: homedir() }),
  http: ({ url, tokenVariable }) => ({ type: 'streamableHttp', url, ...bearer(`\${env:${tokenVariable}}`) }),
  advice: 'Start a new Cline task to use it.',
};
