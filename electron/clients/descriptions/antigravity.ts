import { type ClientDescription, plainStdio } from '../common/client-description';
import { inAppData, inHome, pathInUse } from '../common/machine';

export const antigravity: ClientDescription = {
  id: 'antigravity',
  name: 'Antigravity',
  guardedNames: ['.agent', '.agents'],
  user: (machine) => ({
    config: pathInUse(
      inHome(machine, '.gemini/config/mcp_config.json'),
      inHome(machine, '.gemini/antigravity/mcp_config.json'),
    ),
    instructions: { path: inHome(machine, '.gemini/GEMINI.md') },
  }),
  project: { config: '.agents/mcp_config.json' },
  markers: (machine) => [
    inHome(machine, '.gemini/antigravity'),
    inHome(machine, '.gemini/antigravity-cli'),
    inAppData(machine, 'Antigravity'),
  ],
  program: 'agy',
  tellsProject: 'unknown',
  format: 'json',
  serversKey: 'mcpServers',
  toolTimeout: { key: 'timeoutSeconds', unit: 'seconds' },
  entryKeys: { url: 'serverUrl' },
  stdio: plainStdio,
  advice: "Refresh the servers in Antigravity's MCP settings.",
};
