import { lazy } from '@shared/lazy';
import type { ServerPart } from '../host/server-definition';

const loadCatalog = lazy(() => import('./catalog'));

export const coderPart: ServerPart = {
  instructions:
    'Workspace tools sit behind a router: find one with discover_tools, then call it with invoke_read_tool ' +
    'if the call changes nothing, and with invoke_tool otherwise. ' +
    'Paths are relative to the workspace root.',
  tools: lazy(async () => (await import('./router/catalog')).routerTools),
  routedTools: async (wanted) => (await loadCatalog()).workspaceTools(wanted),
};
