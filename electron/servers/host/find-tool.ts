import { distance } from 'fastest-levenshtein';
import { DeckhandError } from '@shared/errors';
import { nearestName } from '@shared/nearest-name';
import { publishedTools, routedTools } from './server-definition';
import type { Tool, ToolCatalog } from './tool';

/** Models often repeat the prefix under which their client shows a tool. */
const CLIENT_PREFIX = /^(functions\.)?(mcp__[\w-]+?__|handy_coder_)?/;

/** A slip goes by spelling, and another program's name by meaning: `edit_file` is spelt much like `delete_file`. */
async function nearestTool(name: string, tools: Tool[]): Promise<string | undefined> {
  const spelt = nearestName(
    name,
    tools.map((tool) => tool.name),
  );
  if (spelt && distance(spelt, name) <= 2) return spelt;
  const { rankTools } = await import('./rank-tools');
  return rankTools(tools, name.replace(/(?<=[a-z])(?=[A-Z])/g, ' '))[0]?.name ?? spelt;
}

async function load({ parts }: ToolCatalog, name: string): Promise<Tool | undefined> {
  const isIt = (tool: Tool): boolean => tool.name === name;
  for (const part of parts) {
    const tool = (await part.tools()).find(isIt) ?? (await part.routedTools?.(name))?.find(isIt);
    if (tool) return tool;
  }
  return undefined;
}

/** Finds a published or routed tool, and loads no more than it has to. */
export async function findTool(catalog: ToolCatalog, requestedName: string): Promise<Tool> {
  const name = requestedName.trim().replace(CLIENT_PREFIX, '');
  const tool = await load(catalog, name);
  if (tool) return tool;
  const known = [...(await publishedTools(catalog)), ...(await routedTools(catalog))];
  const names = known.map((each) => each.name);
  const nearest = await nearestTool(name.slice(0, 100), known);
  throw new DeckhandError(
    'unknown_tool',
    `There is no tool named ${name.slice(0, 100)}.`,
    nearest ? `Did you mean ${nearest}?` : `Use one of: ${names.join(', ')}.`,
  );
}
