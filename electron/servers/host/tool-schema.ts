import * as z from 'zod';
import type { Tool } from './tool';

export interface JsonSchema {
  type?: string;
  properties?: Record<string, JsonSchema>;
  required?: string[];
  items?: JsonSchema;
  [keyword: string]: unknown;
}

/** Rewrites a schema into the subset that every client and model API accepts. */
function portable(schema: z.core.JSONSchema.BaseSchema): JsonSchema {
  const { $schema: _dialect, additionalProperties, propertyNames: _names, anyOf, const: only, ...rest } = schema;
  const { exclusiveMinimum, properties, items, ...result } = rest as JsonSchema;
  // Gemini takes one type per field, so a union publishes its first form and still accepts the others.
  if (anyOf?.[0]) Object.assign(result, { ...portable(anyOf[0]), ...result });
  if (only !== undefined) result.enum = [only];
  if (typeof exclusiveMinimum === 'number') result.minimum = exclusiveMinimum + (result.type === 'integer' ? 1 : 0);
  if (result.minimum === Number.MIN_SAFE_INTEGER) delete result.minimum;
  if (result.maximum === Number.MAX_SAFE_INTEGER) delete result.maximum;
  if (items) result.items = portable(items as typeof schema);
  if (properties) {
    const fields = Object.entries(properties).map(([name, field]) => [name, portable(field as typeof schema)]);
    result.properties = Object.fromEntries(fields);
  } else if (additionalProperties) {
    // OpenAI models take an object with neither keyword to be an empty one.
    result.additionalProperties = true;
  }
  return result;
}

const schemas = new WeakMap<Tool, JsonSchema>();

export function inputSchemaOf(tool: Tool): JsonSchema & { type: 'object' } {
  let schema = schemas.get(tool);
  if (!schema) schemas.set(tool, (schema = portable(z.toJSONSchema(tool.input, { io: 'input' }))));
  return schema as JsonSchema & { type: 'object' };
}

/** A tool as `tools/list` publishes it. Hints that equal the protocol's defaults are left out. */
export function describeTool(tool: Tool) {
  const { name, description, effect } = tool;
  const hints = {
    read: { readOnlyHint: true, openWorldHint: false },
    record: { destructiveHint: false, openWorldHint: false },
    reveal: undefined,
    edit: { openWorldHint: false },
    guarded: undefined,
    delegate: undefined,
  }[tool.onlyReads ? 'read' : effect];
  return { name, description, inputSchema: inputSchemaOf(tool), annotations: hints };
}
