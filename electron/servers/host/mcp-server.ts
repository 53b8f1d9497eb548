import {
  CallToolRequestSchema,
  GetPromptRequestSchema,
  ListPromptsRequestSchema,
  ListResourcesRequestSchema,
  ListResourceTemplatesRequestSchema,
  ListToolsRequestSchema,
  ReadResourceRequestSchema,
  SubscribeRequestSchema,
  UnsubscribeRequestSchema,
} from '@modelcontextprotocol/sdk/types.js';
import { lazy } from '@shared/lazy';
import { SHORTFALL_KEY } from '@shared/shortfall';
import { VERSION } from '@shared/version';
import { clientPeer } from './client-peer';
import { imagesOf } from './images';
import { ProtocolServer } from './protocol-server';
import { promptsOf, publishedTools, type ServerDefinition } from './server-definition';
import type { ServeOptions, Session } from './session';
import { describeTool } from './tool-schema';

const loadDispatch = lazy(() => import('./dispatch'));
const loadPrompts = lazy(() => import('./prompts'));

/** Builds the MCP side of one connection, ready for a transport. */
export function createMcpServer(
  definition: ServerDefinition,
  options: ServeOptions,
  inputEnded?: AbortSignal,
): ProtocolServer {
  const instructions = definition.parts.flatMap((part) => part.instructions ?? []).join('\n\n');
  const loadResourceSource = definition.parts.find((part) => part.resources)?.resources;
  const hasPrompts = definition.parts.some((part) => part.prompts);
  const capabilities = {
    tools: {},
    ...(loadResourceSource && { resources: { subscribe: true, listChanged: true } }),
    ...(hasPrompts && { prompts: {} }),
  };
  const server = new ProtocolServer({
    capabilities,
    serverInfo: { name: definition.name, version: VERSION },
    instructions,
  });
  const closing = new AbortController();
  const session: Session = {
    id: crypto.randomUUID(),
    definition,
    options,
    client: clientPeer(server),
    closed: closing.signal,
    inputEnded,
  };
  const caller = { session, catalog: definition };
  server.onclose = () => closing.abort();

  server.answer(ListToolsRequestSchema, async () => ({ tools: (await publishedTools(definition)).map(describeTool) }));
  server.answer(CallToolRequestSchema, async ({ params }, { signal }, line) => {
    const { callTool } = await loadDispatch();
    const { _meta: asked } = params;
    let meta: Record<string, unknown> | undefined;
    const answer = await callTool(caller, params.name, params.arguments, signal, {
      ...line,
      onShortfall({ code, message }) {
        if (asked?.[SHORTFALL_KEY]) meta = { [SHORTFALL_KEY]: { code, message } };
      },
    });
    return {
      content: [{ type: 'text', text: JSON.stringify(answer) }, ...imagesOf(answer)],
      ...(!answer.ok && { isError: true }),
      ...(meta && { _meta: meta }),
    };
  });

  if (loadResourceSource) {
    const resources = lazy(async () => {
      const { SessionResources } = await import('./resources');
      return new SessionResources(await loadResourceSource(), session, server);
    });
    server.answer(ListResourcesRequestSchema, async ({ params }) => (await resources()).list(params?.cursor));
    server.answer(ListResourceTemplatesRequestSchema, async () => ({ resourceTemplates: [] }));
    server.answer(ReadResourceRequestSchema, async ({ params }) => (await resources()).read(params.uri));
    server.answer(SubscribeRequestSchema, async ({ params }) => (await resources()).subscribe(params.uri));
    server.answer(UnsubscribeRequestSchema, async ({ params }) => (await resources()).unsubscribe(params.uri));
  }
  if (hasPrompts) {
    server.answer(ListPromptsRequestSchema, async () => (await loadPrompts()).listPrompts(await promptsOf(definition)));
    server.answer(GetPromptRequestSchema, async ({ params }, { signal }) =>
      (await loadPrompts()).getPrompt(await promptsOf(definition), params, caller, signal),
    );
  }

  return server;
}
