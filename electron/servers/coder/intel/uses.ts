import { describeError } from '@shared/errors';
import { dottedName } from '@/code-index/symbols/names';
import { isInScope, type Scope } from '@/code-index/symbols/scope';
import type { Place, Uses } from '@/engine/language-servers/requests';
import { requiredParameter } from '../../host/required';
import type { ToolContext } from '../../host/tool';
import { existingLocation } from '../common/locations';
import { usesFromIndex } from './index-uses';
import type { IntelInput } from './input';
import { scopeOf } from './scope';
import { askServer } from './servers/ask';
import { findTarget, hasCode, type Target } from './target';

/** The places that answer a lookup, and how far to trust them. */
export interface Found extends Pick<Uses, 'certain' | 'related' | 'unresolved' | 'gap'> {
  /** The server's name, or `index`. */
  by: string;
  note?: string | undefined;
}

export interface Subject {
  name: string;
  /** Absent for a plain name that the project declares several times, or never. */
  target?: Target | undefined;
  /** What the answer keeps to. */
  scope: Scope;
  note?: string | undefined;
}

export const NO_TYPES = 'Types were not resolved.';

/** `file_path` says where the symbol is. As a folder, or as a file that only uses it, it also narrows the answer. */
export async function subjectOf(root: string, input: IntelInput, context: ToolContext): Promise<Subject> {
  const name = dottedName(requiredParameter(input, 'symbol'));
  const scope = scopeOf(root, input);
  const isFile = !existingLocation(root, input.file_path ?? '.').isFolder;
  const find = async (given: IntelInput, kept: Scope): Promise<Subject> => {
    const target = await findTarget(root, given, context);
    const note = target.lag.partial ? `Another file may define ${name} too. ${target.lag.note}` : undefined;
    return { name: target.anchor.name, target, scope: kept, note };
  };
  try {
    return await find(input, isFile ? { ...scope, prefix: '' } : scope).catch((error: unknown) => {
      const isElsewhere = hasCode(error, 'symbol_not_found', 'unsupported_language') && !input.line;
      if (!isElsewhere || (!scope.prefix && scope.excluded.length === 0)) throw error;
      return find({ ...input, file_path: undefined, exclude_dirs: [] }, scope);
    });
  } catch (error) {
    if (name.includes('.') || !hasCode(error, 'symbol_not_found', 'ambiguous_symbol', 'index_unavailable')) throw error;
    const { matches = [] } = describeError(error) as { matches?: { qualified_name: string; path: string }[] };
    const choices = matches.slice(0, 8).map(({ qualified_name, path }) => `${qualified_name} (${path})`);
    const note =
      choices.length > 0
        ? `Matched by name, since several symbols have it. Choose one with a dotted name, file_path or line: ${choices.join(', ')}.`
        : 'Matched by name, since no declaration was found. To resolve it, pass the file_path and line of a use.';
    return { name, scope, note };
  }
}

export const within = ({ scope }: Subject, places: Place[]): Place[] =>
  places.filter(({ path }) => isInScope(scope, path));

export async function findUses(subject: Subject, input: IntelInput, context: ToolContext): Promise<Found> {
  const { name, target, scope } = subject;
  const asked = target && (await askServer(context, target.anchor.path, 'uses', target.anchor));
  if (asked && 'answer' in asked) {
    const { certain, related = [], unresolved, gap, trouble } = asked.answer;
    return {
      by: asked.server,
      note: trouble,
      certain: within(subject, certain),
      related: within(subject, related),
      unresolved: within(subject, unresolved),
      gap,
    };
  }
  const uses = await usesFromIndex({ name, declared: target?.declared }, scope, input, context);
  return { ...uses, by: 'index', note: asked && `${NO_TYPES} ${asked.why}` };
}
