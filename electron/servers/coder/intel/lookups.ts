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
import { templateUses } from './template-uses';
import { findUses, type Found, NO_TYPES, type Subject, subjectOf, within } from './uses';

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
  const seen = new Set<string>();
  const unseen = (places: Place[] = []): Place[] =>
    inOrder(places).filter(({ path, line }) => !seen.has(`${line}:${path}`) && seen.add(`${line}:${path}`));
  const [certain, related] = [unseen(found.certain), unseen(found.related)];
  const possible = await listing.visible(unseen(found.unresolved), subject.name);
  const total = certain.length + related.length + possible.length;
  for (let end = offset + limit; ; end = offset + Math.ceil((end - offset) / 2)) {
    const part = async (places: Place[], earlier: number) => {
      const shown = places.slice(Math.max(0, offset - earlier), Math.max(0, end - earlier));
      return shown.length > 0 ? listing.grouped(shown) : undefined;
    };
    const answer = {
      resolved_by: found.by,
      [field]: (await part(certain, 0)) ?? {},
      related: await part(related, certain.length),
      possible: await part(possible, certain.length + related.length),
      ...(end < total && { total, total_possible: possible.length || undefined, next_offset: end }),
      truncated: end < total || found.gap !== undefined || undefined,
      note: [subject.note, found.note, found.gap].filter(Boolean).join(' ') || undefined,
    };
    if (end === offset + 1 || JSON.stringify(answer).length <= MAX_REPLY_LENGTH) return answer;
  }
}

/** The uses in code, and those in templates. */
async function allUses(subject: Subject, input: IntelInput, context: ToolContext, listing: Listing) {
  const [uses, templates] = await Promise.all([
    findUses(subject, input, context),
    templateUses(subject.name, listing, context),
  ]);
  return { uses: { ...uses, gap: uses.gap ?? templates.gap }, inTemplates: within(subject, templates.places) };
}

export async function references(root: string, input: IntelInput, context: ToolContext): Promise<object> {
  const subject = await subjectOf(root, input, context);
  const listing = new Listing(context, input.encoding);
  const { uses, inTemplates } = await allUses(subject, input, context, listing);
  return page('references', subject, { ...uses, unresolved: [...uses.unresolved, ...inTemplates] }, input, listing);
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
  const { uses, inTemplates } = await allUses(subject, input, context, listing);
  // A template calls a method without brackets.
  const found = {
    ...uses,
    certain: await callsAmong(uses.certain),
    related: await callsAmong(uses.related ?? []),
    unresolved: [...(await callsAmong(uses.unresolved)), ...inTemplates],
  };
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
