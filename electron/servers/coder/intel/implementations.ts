import { kindredExtensions } from '@/code-index/languages';
import { lastName } from '@/code-index/symbols/names';
import type { Place } from '@/engine/language-servers/requests';
import { wholeWord } from '@/platform/text/whole-word';
import type { ToolContext } from '../../host/tool';
import type { IntelInput } from './input';
import { namedPlaces } from './named-places';
import { askServer } from './servers/ask';
import { trySource } from './source-file';
import { isType, type Target, targetOf } from './target';
import { findUses, type Found, NO_TYPES, type Subject, within } from './uses';

type Declared = NonNullable<Target['declared']>;

const MAX_TYPES = 100;
const EVERYWHERE = { prefix: '', excluded: [] };

const placeOf = ({ source, symbol }: Declared): Place => ({ path: source.file.path, line: symbol.line, column: 1 });
const idOf = ({ source, symbol }: Declared): string => `${symbol.line}:${source.file.path}`;

/** The types whose header names `base`, and theirs in turn. One is certain if each step to it is. */
async function subtypesOf(base: Declared, input: IntelInput, context: ToolContext) {
  const types = new Map([[idOf(base), { ...base, isCertain: true }]]);
  let gap: string | undefined;
  for (const { source, symbol, isCertain } of types.values()) {
    if (symbol.kind === 'impl') continue;
    if (types.size > MAX_TYPES)
      return { types: [...types.values()].slice(1), gap: `The search ended after ${MAX_TYPES} types.` };
    const uses = await findUses(
      { name: symbol.name, target: targetOf(source, symbol), scope: EVERYWHERE },
      input,
      context,
    );
    gap ??= uses.gap;
    const sources = new Map<string, Awaited<ReturnType<typeof trySource>>>();
    for (const place of [...uses.certain, ...uses.unresolved]) {
      const { path, line } = place;
      if (!sources.has(path)) sources.set(path, await trySource(path, input, context));
      const user = sources.get(path);
      const heir = user?.symbols.findLast((each) => each.line <= line && line <= each.endLine);
      // A type in brackets is an argument of the base, not the base.
      const header = heir?.signature.replace(/<[^]*?>|\[[^]*?\]/g, '') ?? '';
      if (!user || !heir || !isType(heir) || !wholeWord(symbol.name).test(header)) continue;
      if (heir.name === symbol.name && path === source.file.path) continue;
      const found = { source: user, symbol: heir, isCertain: isCertain && uses.certain.includes(place) };
      if (!types.has(idOf(found))) types.set(idOf(found), found);
    }
  }
  return { types: [...types.values()].slice(1), gap };
}

/** For a server that does not offer implementations, as Pyright does not, and for none at all. */
async function byInheritance({ source, symbol }: Declared, input: IntelInput, context: ToolContext) {
  const base = isType(symbol) ? symbol : source.symbols.find((each) => each.qualifiedName === symbol.parent);
  const { types, gap } = base
    ? await subtypesOf({ source, symbol: base }, input, context)
    : { types: [], gap: undefined };
  const found = types.flatMap((type) => {
    if (isType(symbol)) return [type];
    const { start, end } = type.symbol;
    const members = type.source.symbols.filter(
      (each) => each.name === symbol.name && each.start > start && each.end <= end,
    );
    return members.map((member) => ({ ...type, symbol: member }));
  });
  const [certain = [], unresolved = []] = [true, false].map((is) =>
    found.filter(({ isCertain }) => isCertain === is).map(placeOf),
  );
  return { certain, unresolved, gap };
}

/** A type can fit an interface without naming it, so any other method of that name may be one. */
async function sameNamed({ source, symbol }: Declared, input: IntelInput, context: ToolContext): Promise<Place[]> {
  const { name, parent } = symbol;
  if (!parent) return [];
  const extensions = kindredExtensions(source.file.path);
  const { files } = await namedPlaces({ name, extensions, scope: EVERYWHERE }, input, context);
  return files.flatMap(({ source: other }) =>
    other.symbols
      .filter((each) => each.name === name && each.parent && lastName(each.parent) !== lastName(parent))
      .map((each) => placeOf({ source: other, symbol: each })),
  );
}

export async function findImplementations(
  subject: Subject,
  target: Target,
  input: IntelInput,
  context: ToolContext,
): Promise<Found> {
  const { anchor, declared } = target;
  const asked = await askServer(context, anchor.path, 'implementations', anchor);
  if ('answer' in asked && asked.answer) {
    const others = asked.answer.filter(({ path, line }) => !declared || path !== anchor.path || line !== anchor.line);
    return { by: asked.server, certain: within(subject, others), unresolved: [] };
  }
  const [by, note] = 'why' in asked ? ['index', `${NO_TYPES} ${asked.why}`] : [asked.server, undefined];
  if (!declared) return { by, note, certain: [], unresolved: [], gap: 'Name the declaration, not a use of it.' };
  const { certain, unresolved, gap } = await byInheritance(declared, input, context);
  const possible = by === 'index' ? [...unresolved, ...(await sameNamed(declared, input, context))] : unresolved;
  const limit = 'A type that fits without naming it is not listed.';
  return {
    by,
    gap,
    note: [note, limit].filter(Boolean).join(' '),
    certain: within(subject, certain),
    unresolved: within(subject, possible),
  };
}
