import { DeckhandError, describeError } from '@shared/errors';
import { lazy } from '@shared/lazy';
import type { Tool } from '../host/tool';
import { takeNotices } from './changes/notices';
import { recoverWorkspace } from './changes/recovery';

/** No tool gets to see a batch that a killed process left half written, and each answer says what became of one. */
function afterRecovery(tool: Tool): Tool {
  return {
    ...tool,
    async run(input, context) {
      // A tool that needs a workspace reports its absence itself.
      const workspace = await context.workspace().catch(() => undefined);
      if (!workspace || workspace.access === 'read') return tool.run(input, context);
      await recoverWorkspace(workspace.root, context.signal);
      try {
        const result = await tool.run(input, context);
        const recovery = takeNotices(workspace.root);
        return recovery ? { ...result, recovery } : result;
      } catch (error) {
        const recovery = takeNotices(workspace.root);
        throw recovery ? DeckhandError.from({ ...describeError(error), recovery }) : error;
      }
    },
  };
}

const groups = [
  async () => (await import('./tools/catalog')).fileTools,
  async () => (await import('./commands/catalog')).commandTools,
  async () => (await import('./assist/catalog')).assistTools,
  async () => [(await import('./subagents/subagent-manage')).subagentManage],
].map((load: () => Promise<Tool[]>) => lazy(async () => (await load()).map(afterRecovery)));

/** All of them, or as many as must be loaded to find the one that is `wanted`. */
export async function workspaceTools(wanted?: string): Promise<Tool[]> {
  const tools: Tool[] = [];
  for (const load of groups) {
    tools.push(...(await load()));
    if (tools.some(({ name }) => name === wanted)) break;
  }
  return tools;
}
