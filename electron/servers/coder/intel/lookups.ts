import { groupBy } from '@shared/groups';
import { MASK } from '@shared/secret-spans';
import { enclosing } from '@/code-index/symbols/describe';
import type { Place } from '@/engine/language-servers/requests';
import { sessionEngine } from '../../host/session-engine';
import type { ToolContext } from '../../host/tool';
import { MAX_REPLY_LENGTH } from '../common/reply-size';
import { findImplementations } from './implementations';
import type { IntelInput } from './input';
import { inOrder, Listing } from './listing';
import { askServer } from './servers/ask';
import { trySource } from './source-file';
import { findTarget, isCallable } from './target';
import { findUses, type Found, NO_TYPES, type Subject, subjectOf } from './uses';

const DEFAULT_LIMIT = 100;
/** A name, perhaps with type arguments, and then the start of a call. */
const CALL = /^[^\s(<[!?:.,;)]+\s*(?:(?:::)?<[^()]*>|\[[^()]*\])?(?:!|\?\.)?\s*[(`]/;
/** These call what follows with no brackets. */
const CALLS_NEXT = /(?:\bnew\s+|@|(?<![\w$])<)(?:[\w$]+\.)*$/;

/** One page, on which the certain places come first. */
async function page(
  field: string,
  subject: Subject,
  found: Found,
  { offset, limit = DEFAULT_LIMIT }: IntelInput,
  listing: Listing,
) {
  const certain = inOrder(found.certain);
  const certainLines = new Set(certain.map(({ path, line }) => `${line}:${path}`));
  const unresolved = inOrder(found.unresolved).filter(({ path, line }) => !certainLines.has(`${line}:${path}`));
  const possible = found.by === 'index' ? unresolved : await listing.visible(unresolved, subject.name);
  const total = certain.length + possible.length;
  for (let end = offset + limit; ; end = offset + Math.ceil((end - offset) / 2)) {
    const rest = possible.slice(Math.max(0, offset - certain.length), Math.max(0, end - certain.length));
    const answer = {
      resolved_by: found.by,
      [field]: await listing.grouped(certain.slice(offset, end)),
      possible: rest.length > 0 ? await listing.grouped(rest) : undefined,
      ...(end < total && { total, total_possible: possible.length || undefined, next_offset: end }),
      truncated: end < total || found.gap !== undefined || undefined,
      note: [subject.note, found.note, found.gap].filter(Boolean).join(' ') || undefined,
    };
    if (end === offset + 1 || JSON.stringify(answer).length <= MAX_REPLY_LENGTH) return answer;
  }
}

export async function references(root: string, input: IntelInput, context: ToolContext): Promise<object> {
  const subject = await subjectOf(root, input, context);
  return page(
    'references',
    subject,
    await findUses(subject, input, context),
    input,
    new Listing(context, input.encoding),
  );
}

export async function callers(root: string, input: IntelInput, context: ToolContext): Promise<object> {
  const subject = await subjectOf(root, input, context);
  const listing = new Listing(context, input.encoding);
  async function callsAmong(places: Place[]): Promise<Place[]> {
    const calls = [];
    for (const [path, own] of groupBy(places, (place) => place.path)) {
      const symbols = (await trySource(path, input, context))?.symbols ?? [];
      for (const place of own) {
        const text = await listing.lineAt(place);
        const at = text.includes(MASK) ? text.indexOf(subject.name) : place.column - 1;
        const around = enclosing(symbols, place.line);
        const declares = around.some(({ name, line }) => name === subject.name && line === place.line);
        if (declares && !text.slice(0, at).includes(subject.name)) continue;
        if (CALL.test(text.slice(at)) || CALLS_NEXT.test(text.slice(Math.max(0, at - 200), at)))
          calls.push({ ...place, label: (around.find(isCallable) ?? around[0])?.qualifiedName });
      }
    }
    return calls;
  }
  const uses = await findUses(subject, input, context);
  const found = { ...uses, certain: await callsAmong(uses.certain), unresolved: await callsAmong(uses.unresolved) };
  return page('callers', subject, found, input, listing);
}

export async function implementations(root: string, input: IntelInput, context: ToolContext): Promise<object> {
  const subject = await subjectOf(root, input, context);
  // For a name that is not one symbol's, this throws the reason.
  const target = subject.target ?? (await findTarget(root, input, context));
  const found = await findImplementations(subject, target, input, context);
  return page('implementations', subject, found, input, new Listing(context, input.encoding));
}

async function declarationsNamed(root: string, { name, scope }: Subject, input: IntelInput, context: ToolContext) {
  const query = { name, scope, autoIndex: input.auto_index };
  const { paths, note } = await sessionEngine(context.session, root)('filesDefining', query);
  const unresolved: Place[] = [];
  for (const path of paths) {
    const symbols = (await trySource(path, input, context))?.symbols ?? [];
    unresolved.push(...symbols.filter((symbol) => symbol.name === name).map(({ line }) => ({ path, line, column: 1 })));
  }
  return { unresolved, gap: note };
}

export async function definition(root: string, input: IntelInput, context: ToolContext): Promise<object> {
  const subject = await subjectOf(root, input, context);
  const answer = (found: Found) => page('definitions', subject, found, input, new Listing(context, input.encoding));
  const { anchor, declared } = subject.target ?? {};
  if (anchor && declared) return answer({ by: 'index', certain: [{ ...anchor, column: 1 }], unresolved: [] });
  const asked = anchor && (await askServer(context, anchor.path, 'definitions', anchor));
  if (asked && 'answer' in asked && asked.answer.length > 0)
    return answer({ by: asked.server, certain: asked.answer, unresolved: [] });
  const named = await declarationsNamed(root, subject, input, context);
  if (!anchor && named.unresolved.length === 0) await findTarget(root, input, context);
  const why = asked && ('why' in asked ? asked.why : 'The language server cannot tell what it means there.');
  return answer({ ...named, by: 'index', certain: [], note: why && `${NO_TYPES} ${why}` });
}
