import { DeckhandError, failure } from '@shared/errors';
import type { ModelTool } from '@/models/language/types';
import { callTool } from '../../host/dispatch';
import { publishedTools, routedTools } from '../../host/server-definition';
import type { Session } from '../../host/session';
import type { Caller, Tool, ToolCatalog } from '../../host/tool';
import { inputSchemaOf } from '../../host/tool-schema';
import type { Role } from './roles';

export interface ToolOutcome {
  /** What the model is shown. */
  text: string;
  errorCode?: string | undefined;
  changeId?: number | undefined;
}

export interface Toolbox {
  tools: ModelTool[];
  call(name: string, input: unknown): Promise<ToolOutcome>;
}

export async function toolsOfRole(catalog: ToolCatalog, role: Role): Promise<Tool[]> {
  const all = [...(await publishedTools(catalog)), ...(await routedTools(catalog))];
  return all.filter(({ name }) => role.tools.includes(name));
}

/** The role's tools, on the path that every call takes. `signal` also ends whatever they started. */
export async function openToolbox(
  { session: parent, catalog }: Caller,
  root: string,
  name: string,
  role: Role,
  signal: AbortSignal,
): Promise<Toolbox> {
  const session: Session = {
    ...parent,
    id: crypto.randomUUID(),
    options: { ...parent.options, root },
    client: { ...parent.client, name: () => `${parent.client.name()} (${name} subagent)` },
    closed: signal,
    alwaysMasked: true,
  };
  const tools = await toolsOfRole(catalog, role);

  function refusal(toolName: string, input: unknown): DeckhandError | undefined {
    const tool = tools.find((candidate) => candidate.name === toolName);
    if (!tool) {
      return new DeckhandError(
        'tool_not_allowed',
        `A ${name} has no tool ${toolName.slice(0, 100)}.`,
        `Use one of: ${tools.map((allowed) => allowed.name).join(', ')}.`,
      );
    }
    if (!(input as { reveal_secrets?: unknown } | null | undefined)?.reveal_secrets) return undefined;
    return new DeckhandError('tool_not_allowed', `A ${name} is shown no secrets.`, 'Leave reveal_secrets out.');
  }

  return {
    tools: tools.map((tool) => ({ name: tool.name, description: tool.description, inputSchema: inputSchemaOf(tool) })),
    async call(toolName, input) {
      const refused = refusal(toolName, input);
      const answer = refused ? failure(refused) : await callTool({ session, catalog }, toolName, input, signal);
      const text = JSON.stringify(answer);
      return answer.ok
        ? { text, changeId: (answer as { change_id?: number }).change_id }
        : { text, errorCode: answer.error.code };
    },
  };
}
