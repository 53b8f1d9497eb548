import type { Handlers } from '@shared/contract/channel';
import type { toolStoreChannels, ToolView } from '@shared/contract/tools';
import { lazy } from '@shared/lazy';
import { SERVER_NAMES } from '@shared/server-names';
import { updateSettings } from '@/platform/config/settings';
import { requireWorkspace } from '@/platform/config/workspaces';
import { SERVERS } from '@/servers/catalog';
import { publishedTools, routedTools } from '@/servers/host/server-definition';
import { inputSchemaOf } from '@/servers/host/tool-schema';

const catalog = lazy(async () => {
  const byServer = SERVER_NAMES.map(async (server) => {
    const tools = [...(await routedTools(SERVERS[server])), ...(await publishedTools(SERVERS[server]))];
    return tools.map((tool): Omit<ToolView, 'enabled'> => {
      const { name, description, effect, example } = tool;
      return { name, description, effect, example, server, schema: inputSchemaOf(tool) };
    });
  });
  return (await Promise.all(byServer)).flat();
});

export const toolHandlers: Handlers<typeof toolStoreChannels> = {
  async 'tools.list'({ root }) {
    const tools = await catalog();
    const { disabledTools = [] } = requireWorkspace(root);
    return tools.map((tool) => ({ ...tool, enabled: !disabledTools.includes(tool.name) }));
  },
  async 'tools.languageServers'({ root }) {
    const { languageServersOf } = await import('@/servers/coder/intel/servers/overview');
    return languageServersOf(requireWorkspace(root).root, new AbortController().signal);
  },
  'tools.setEnabled': ({ root, name, enabled }) =>
    updateSettings((settings) => {
      const workspace = requireWorkspace(root, settings);
      const others = (workspace.disabledTools ?? []).filter((disabled) => disabled !== name);
      workspace.disabledTools = enabled ? others : [...others, name];
    }),
};
