import * as z from 'zod';
import { AGENT_NAME, UNKNOWN_AGENT } from '@shared/agent-names';
import { defineTool } from '../../host/tool';
import { identify } from '../checkout';
import { saveHandoff } from '../save';
import { locateFor, presentProject, projectPathField, seenIn } from './common';

export const memorySave = defineTool({
  name: 'memory_save',
  description: 'Append a handoff for the next agent. Call it at milestones and before you stop.',
  input: z.object({
    project_path: projectPathField,
    summary: z.string().describe('What was done and where the work stands'),
    next_actions: z.string().describe('Concrete next steps'),
    stack: z.string().optional().describe('Languages and tools; omit to keep the last'),
    agent: z.string().optional().describe("Defaults to your client's name"),
    based_on: z.int().min(0).optional().describe('Id of the handoff you started from'),
  }),
  effect: 'record',
  recordedArguments: ['project_path', 'agent', 'based_on'],
  async run({ project_path, agent, ...input }, context) {
    const checkout = await identify(locateFor(context, project_path));
    const client = context.session.client.name();
    const seen = seenIn(context.session);
    const { projectId, ...saved } = await saveHandoff(
      checkout,
      { ...input, agent: agent || (AGENT_NAME.test(client) ? client : UNKNOWN_AGENT) },
      (id) => seen.get(id) ?? seen.get(checkout.identity.key),
    );
    seen.set(projectId, saved.id);
    return { project: presentProject(checkout), ...saved };
  },
});
