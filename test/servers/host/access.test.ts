import { join } from 'node:path';
import { expect, test } from 'vitest';
import * as z from 'zod';
import { addWorkspace } from '@/platform/config/workspaces';
import { invokeTool } from '@/servers/coder/router/invoke-tool';
import { callTool } from '@/servers/host/dispatch';
import { scratchFolder, writeFiles } from '../../support/sandbox';

const EFFECTS = ['read', 'record', 'edit', 'guarded'] as const;

test.each([
  [undefined, ['ran', 'ran', 'access_denied', 'access_denied']],
  ['read', ['ran', 'ran', 'access_denied', 'access_denied']],
  ['ask', ['ran', 'ran', 'ran', 'approval_required']],
  ['full', ['ran', 'ran', 'ran', 'ran']],
] as const)('access level %s holds through the router', async (access, expected) => {
  const root = writeFiles(join(scratchFolder(), 'project'), {});
  if (access) await addWorkspace(root, access);
  const routed = EFFECTS.map((effect) => ({
    name: effect,
    description: '',
    input: z.object({}),
    effect,
    run: () => ({}),
  }));
  const part = { instructions: '', tools: async () => [invokeTool], routedTools: async () => routed };
  const { signal } = new AbortController();
  const session: any = {
    definition: { name: 'test', unaddedAccess: 'read' },
    options: { root },
    client: { name: () => 'test', roots: async () => [], choose: async () => undefined },
    closed: signal,
  };
  const answers = await Promise.all(
    EFFECTS.map((tool_name) => callTool({ session, catalog: { parts: [part] } }, 'invoke_tool', { tool_name }, signal)),
  );
  expect(answers.map((answer) => (answer.ok ? 'ran' : answer.error.code))).toEqual(expected);
});
