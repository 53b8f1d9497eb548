import { DeckhandError } from '@shared/errors';
import { nearestName } from '@shared/nearest-name';
import { describeIssues, fieldName } from '@shared/validation';
import { parseJson } from '@/platform/text/strings';
import type { Tool } from './tool';
import { inputSchemaOf, type JsonSchema } from './tool-schema';

function invalid(tool: Tool, problem: string): DeckhandError {
  const { properties = {}, required = [] } = inputSchemaOf(tool);
  const fields = Object.entries(properties).map(
    ([name, { type }]) => `${name} (${required.includes(name) ? 'required ' : ''}${type})`,
  );
  return new DeckhandError(
    tool.invalidInputCode ?? 'invalid_arguments',
    `Invalid arguments for ${tool.name}: ${problem}`,
    `Call it again with ${fields.join(', ') || 'no arguments'}.`,
  );
}

/** Other programs' names for an argument often share a word with ours, as `old_string` does with `old_text`. */
function nearestArgument(name: string, known: string[]): string | undefined {
  const words = name.split(/_|(?=[A-Z])/).map((word) => word.toLowerCase());
  const sharing = (word: string) =>
    known.find((other) => other.split('_').some((part) => part === word || part === `${word}s`));
  return nearestName(name, known) ?? words.map(sharing).find(Boolean);
}

/** An empty text deletes what the text beside it matched. Alone, it is a field that a model filled in for form's sake. */
const REPLACED_BY: Record<string, string> = { new_text: 'old_text', replacement: 'pattern' };
/** An empty one clears what the last handoff said. */
const CLEARED_BY_EMPTY = 'stack';

function isAbsent(name: string, given: Record<string, unknown>, { required = [] }: JsonSchema): boolean {
  const value = given[name];
  if (value !== '') return value === null || value === undefined;
  const replaced = REPLACED_BY[name];
  return !(required.includes(name) || name === CLEARED_BY_EMPTY || (replaced && given[replaced]));
}

/**
 * Undoes what clients do to arguments on the way: other types sent as JSON text, and null or "" for "not given".
 * An unknown name is refused, since ignoring a misspelt option would give a wrong result silently.
 */
function repair(tool: Tool, raw: unknown, schema: JsonSchema, path: PropertyKey[]): unknown {
  const decoded = typeof raw === 'string' && schema.type && schema.type !== 'string' ? parseJson(raw) : undefined;
  const value = decoded === undefined ? raw : decoded;
  const { items, properties } = schema;
  if (Array.isArray(value)) {
    return items ? value.map((item, index) => repair(tool, item, items, [...path, index])) : value;
  }
  if (!properties || typeof value !== 'object' || value === null) return value;

  const repaired: Record<string, unknown> = {};
  for (const [name, item] of Object.entries(value)) {
    if (isAbsent(name, value as Record<string, unknown>, schema)) continue;
    const field = Object.hasOwn(properties, name) ? properties[name] : undefined;
    if (!field) {
      const nearest = nearestArgument(name, Object.keys(properties));
      const hint = nearest ? ` Did you mean ${nearest}?` : '';
      throw invalid(tool, `there is no argument ${fieldName([...path, name.slice(0, 100)])}.${hint}`);
    }
    repaired[name] = repair(tool, item, field, [...path, name]);
  }
  return repaired;
}

export function parseArguments(tool: Tool, rawArguments: unknown): Record<string, unknown> {
  const parsed = tool.input.safeParse(repair(tool, rawArguments ?? {}, inputSchemaOf(tool), []));
  if (!parsed.success) throw invalid(tool, describeIssues(parsed.error));
  return parsed.data;
}
