import * as z from 'zod';
import { findTool } from '../../host/find-tool';
import { defineTool } from '../../host/tool';
import { inputSchemaOf, type JsonSchema } from '../../host/tool-schema';
import { invokerOf } from './invoker';

function describeField(schema: JsonSchema): object {
  const { type, description, default: fallback, properties, required: _required, items, ...constraints } = schema;
  return {
    type,
    description,
    default: fallback,
    constraints: Object.keys(constraints).length > 0 ? constraints : undefined,
    properties: properties && describeFields(schema),
    items: items && describeField(items),
  };
}

function describeFields({ properties = {}, required = [] }: JsonSchema): object {
  const fields = Object.entries(properties);
  return Object.fromEntries(
    fields.map(([name, field]) => [name, { required: required.includes(name), ...describeField(field) }]),
  );
}

export const getToolDetails = defineTool({
  name: 'get_tool_details',
  description: "Get one tool's arguments in full, with defaults, limits and an example.",
  input: z.object({ tool_name: z.string() }),
  effect: 'read',
  async run({ tool_name }, { catalog }) {
    const tool = await findTool(catalog, tool_name);
    const { name, description, example } = tool;
    return {
      tool_name: name,
      description,
      call_with: invokerOf(tool),
      arguments: describeFields(inputSchemaOf(tool)),
      example,
    };
  },
});
