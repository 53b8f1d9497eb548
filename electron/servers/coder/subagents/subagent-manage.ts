import { describeError } from '@shared/errors';
import { defineTool } from '../../host/tool';
import { subagentInput } from './subagent-input';

export const subagentManage = defineTool({
  name: 'subagent_manage',
  description:
    "Hand a task to a subagent, which works with its role's tools and budget and returns a report. With no model set, the task comes back for you to do and complete.",
  keywords: `delegate, agent, worker, helper, assistant, parallel, offload, outsource, review, reviewer,
    explore, investigate, spawn, background task, second opinion, another agent, another model,
    hand off, someone else, to helper, to agent, ask agent`.split(/,\s+/),
  input: subagentInput,
  example: { action: 'run', role: 'explorer', task: 'Find where invoices are rounded.' },
  // Each call that a subagent makes is checked in its turn.
  effect: 'record',
  async availability({ root }, session) {
    try {
      const model = await (await import('./backend')).subagentModel(root, session);
      return {
        available: true,
        note:
          'missing' in model ? `Cooperative mode: the caller does the work. ${model.missing}` : `Uses ${model.label}.`,
      };
    } catch (error) {
      const { message, action } = describeError(error);
      return { available: false, note: `${message} ${action}` };
    }
  },
  async run(request, context) {
    const { root } = await context.workspace();
    return (await import('./actions')).ACTIONS[request.action](request, root, context);
  },
});
