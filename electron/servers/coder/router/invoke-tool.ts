import * as z from 'zod';
import { DeckhandError } from '@shared/errors';
import { findTool } from '../../host/find-tool';
import { defineTool } from '../../host/tool';

export const invokeTool = defineTool({
  name: 'invoke_tool',
  description:
    'Run any workspace tool by name: apply_edits, create_file, terminal_exec, run_tests, git_manage and more. To only read, use invoke_read_tool.',
  input: z.object({ tool_name: z.string(), arguments: z.record(z.string(), z.unknown()).optional() }),
  effect: 'delegate',
  async run(input, context) {
    const tool = await findTool(context.catalog, input.tool_name);
    if (tool.effect === 'delegate') {
      throw new DeckhandError('invalid_arguments', `${tool.name} cannot be invoked by name.`, 'Name the tool to run.');
    }
    return context.dispatch(tool, input.arguments);
  },
});

/** Clients decide by a tool's annotations whether to ask their user, and with nobody there Codex refuses. */
export const invokeReadTool = defineTool({
  ...invokeTool,
  name: 'invoke_read_tool',
  description:
    'Run a workspace tool that changes nothing: read_files, search_text, find_files, list_dir, code_intel lookups, git_manage status, diff or log.',
  onlyReads: true,
});
