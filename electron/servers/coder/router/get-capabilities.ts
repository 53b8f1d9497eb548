import * as z from 'zod';
import { ACCESS_DESCRIPTIONS } from '@shared/access';
import { messageOf } from '@shared/errors';
import { routedTools } from '../../host/server-definition';
import type { Session, Workspace } from '../../host/session';
import { type Availability, defineTool, type Tool } from '../../host/tool';
import { switchedOff } from '../../host/tool-switches';

async function stateOf(tool: Tool, workspace: Workspace, session: Session): Promise<Availability> {
  const note = tool.description.split(/[.:] /, 1)[0]?.replace(/\.$/, '') ?? '';
  if (switchedOff(tool.name, workspace.root))
    return { available: false, note: `${note}. The user has switched it off.` };
  if (workspace.access === 'read' && (tool.effect === 'edit' || tool.effect === 'guarded')) {
    if (!tool.readOnlyUse) return { available: false, note: `${note}. Needs access level ask or full.` };
    return { available: true, note: `${note}. At this access level, only for ${tool.readOnlyUse}.` };
  }
  try {
    return (await tool.availability?.(workspace, session)) ?? { available: true, note };
  } catch (error) {
    return { available: false, note: messageOf(error) };
  }
}

const WHEN_STARTED = {
  read: 'is installed, but none starts at access level read',
  ask: "starts at the first need, with the user's approval",
  full: 'starts at the first need',
};

async function languageServers({ root, access }: Workspace, signal: AbortSignal): Promise<object | undefined> {
  const { languageServersOf } = await import('../intel/servers/overview');
  const notes = (await languageServersOf(root, signal)).map((view) => [
    view.languages,
    view.state === 'missing'
      ? `None is installed. ${view.install}`
      : `${view.server} ${view.state === 'running' ? 'is running' : WHEN_STARTED[access]}`,
  ]);
  return notes.length > 0 ? Object.fromEntries(notes) : undefined;
}

export const getCapabilities = defineTool({
  name: 'get_capabilities',
  description: 'Show the workspace root, its access level, the tools that work here and how to get the rest.',
  input: z.object({}),
  effect: 'read',
  async run(_input, context) {
    const workspace = await context.workspace();
    const { root, access } = workspace;
    const servers = languageServers(workspace, context.signal).catch(messageOf);
    const tools = await routedTools(context.catalog);
    const states = tools.map(async (tool) => [tool.name, await stateOf(tool, workspace, context.session)]);
    const raising = ` The user can change that in the Deckhand panel, or with \`deckhand workspace add "${root}" --access ${access === 'read' ? 'ask' : 'full'}\`.`;
    return {
      workspace_root: root,
      access,
      access_note: ACCESS_DESCRIPTIONS[access].replace('your', "the user's") + (access === 'full' ? '' : raising),
      tools: Object.fromEntries(await Promise.all(states)),
      language_servers: await servers,
    };
  },
});
