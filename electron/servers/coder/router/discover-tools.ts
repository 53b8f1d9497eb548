import * as z from 'zod';
import { routedTools } from '../../host/server-definition';
import { defineTool } from '../../host/tool';
import { inputSchemaOf } from '../../host/tool-schema';
import { isSwitchedOffAnywhere, switchedOff } from '../../host/tool-switches';
import { invokerOf } from './invoker';

const MAX_RESULTS = 4;

export const discoverTools = defineTool({
  name: 'discover_tools',
  description: 'Find workspace tools by what you want to do. Returns their input schemas.',
  input: z.object({ query: z.string().max(1000), limit: z.int().default(MAX_RESULTS) }),
  effect: 'read',
  async run({ query, limit }, { catalog, workspace }) {
    const [routed, { rankTools }] = await Promise.all([routedTools(catalog), import('../../host/rank-tools')]);
    const matches = rankTools(routed, query);
    const anyOff = matches.slice(0, MAX_RESULTS).some(({ name }) => isSwitchedOffAnywhere(name));
    const root = anyOff ? (await workspace().catch(() => undefined))?.root : undefined;
    const ranked = anyOff ? matches.filter(({ name }) => !switchedOff(name, root)) : matches;
    const tools = ranked.slice(0, Math.max(0, Math.min(limit, MAX_RESULTS))).map((tool) => ({
      name: tool.name,
      description: tool.description,
      call_with: invokerOf(tool),
      inputSchema: inputSchemaOf(tool),
    }));
    // Words can mislead the ranking, and the names cost less than a second query.
    const others = routed.map(({ name }) => name).filter((name) => !tools.some((tool) => tool.name === name));
    const hint = `If none fits, pass one of these to get_tool_details: ${others.join(', ')}.`;
    return { tools, count: tools.length, hint };
  },
});
