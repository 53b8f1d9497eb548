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

/** Finds a published or routed tool. Loads the routed ones only if it has to. */
export async function findTool(catalog: ToolCatalog, requestedName: string): Promise<Tool> {
  const name = requestedName.trim().replace(CLIENT_PREFIX, '');
  const known: Tool[] = [];
  for (const load of [publishedTools, routedTools]) {
    const tools = await load(catalog, name);
    const tool = tools.find((candidate) => candidate.name === name);
    if (tool) return tool;
    known.push(...tools);
  }
  const names = known.map((tool) => tool.name);
  const nearest = await nearestTool(name.slice(0, 100), known);
  throw new DeckhandError(
    'unknown_tool',
    `There is no tool named ${name.slice(0, 100)}.`,
    nearest ? `Did you mean ${nearest}?` : `Use one of: ${names.join(', ')}.`,
  );
}
