import { type ClientDescription, plainStdio } from '../client-description';
import { inAppData, inHome, pathInUse } from '../machine';

export const antigravity: ClientDescription = {
  id: 'antigravity',
  name: 'Antigravity',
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
  stdio: plainStdio,
  advice: "Refresh the servers in Antigravity's MCP settings.",
};
