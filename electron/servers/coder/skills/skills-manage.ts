import { maskingOf } from '../../host/masked-answers';
import { defineTool } from '../../host/tool';
import { skillInput } from './skill-input';

export const skillsManage = defineTool({
  name: 'skills_manage',
  description:
    "Find, read and save skills: reusable instructions in SKILL.md folders, the workspace's and the user's. " +
    'get gives the instructions, and export the whole file.',
  keywords: `playbook, runbook, recipe, procedure, conventions, guidelines, reuse, teach, reusable,
    instructions, workflow, usually, team, standard, how we do, saved workflow, saved instructions,
    agent skill, for next time, teach agent`.split(/,\s+/),
  input: skillInput,
  example: { action: 'search', query: 'release' },
  effect: 'guarded',
  readOnlyUse: 'finding and reading skills',
  // A write asks for approval itself, once it knows the file and its exact text.
  intent: ({ action }) => ({ effect: action === 'save' || action === 'delete' ? 'edit' : 'read' }),
  async run(input, context) {
    if (input.action === 'save') return (await import('./write-skills')).saveSkill(input, context);
    if (input.action === 'delete') return (await import('./write-skills')).deleteSkill(input, context);
    return (await import('./read-skills')).READ_ACTIONS[input.action](
      (await context.workspace()).root,
      input,
      maskingOf(context),
    );
  },
});
