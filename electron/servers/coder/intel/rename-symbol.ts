import { DeckhandError } from '@shared/errors';
import { groupBy } from '@shared/groups';
import { plural } from '@shared/plural';
import type { Place, Proposal } from '@/engine/language-servers/requests';
import { wholeWord } from '@/platform/text/whole-word';
import { maskingOf } from '../../host/masked-answers';
import { requiredParameter } from '../../host/required';
import type { ToolContext } from '../../host/tool';
import { changeFiles } from '../changes/commit';
import { reportFiles } from '../changes/report';
import { guardSecrets } from '../changes/secret-steps';
import { stillIndexing } from './find-symbol';
import type { IntelInput } from './input';
import { inOrder, Listing } from './listing';
import { filesNaming } from './named-places';
import { newErrors } from './new-errors';
import { renameRefused, renameSteps } from './rename-steps';
import { askServer } from './servers/ask';
import { choiceFor } from './servers/choice';
import { findTarget, type Target } from './target';

const MAX_LISTED = 60;
const MAX_SEARCHED_FILES = 500;
const NAME = /^[#@$]?[\p{ID_Start}_$][\p{ID_Continue}$]*[?!']?$/u;

function requireFreeName({ anchor, declared }: Target, newName: string): void {
  if (newName === anchor.name)
    throw new DeckhandError('invalid_input', `It is named ${newName} already.`, 'Pass another new_name.');
  // Most servers do not look, and in Python or JavaScript the later of the two would silently replace the other.
  const other = declared?.source.symbols.find(
    ({ name, parent }) => name === newName && parent === declared.symbol.parent,
  );
  if (other)
    throw renameRefused(
      `${anchor.path} has ${other.qualifiedName} already, at line ${other.line}.`,
      'Choose another name.',
    );
}

/** The lines on which the name stands more often than the server accounts for: comments, strings, other languages. */
async function mentions(root: string, name: string, proposal: Proposal, listing: Listing, signal: AbortSignal) {
  const { paths, gap } = await filesNaming(root, name, undefined, signal);
  const lineOf = ({ path, line }: Pick<Place, 'path' | 'line'>): string => `${line}:${path}`;
  const known = groupBy([...proposal.changed, ...proposal.namesakes, ...proposal.unresolved], lineOf);
  const pattern = wholeWord(name);
  const places: Place[] = [];
  for (const path of paths.slice(0, MAX_SEARCHED_FILES)) {
    (await listing.linesOf(path)).forEach((text, index) => {
      const count = text.includes(name) ? (text.match(pattern)?.length ?? 0) : 0;
      const place = { path, line: index + 1, column: text.indexOf(name) + 1 };
      if (count > (known.get(lineOf(place))?.length ?? 0)) places.push(place);
    });
  }
  // Prose cannot break a build, so it is the first to be cut from a long list.
  const isProse = async (place: Place): Promise<boolean> =>
    /\.(md|rst|txt|adoc)$/i.test(place.path) || /^\s*(\/\/|\/?\*|# )/.test(await listing.lineAt(place));
  const prose = await Promise.all(places.map(isProse));
  const ordered = [false, true].flatMap((is) => places.filter((_, index) => prose[index] === is));
  return { places: ordered, isWhole: !gap && paths.length <= MAX_SEARCHED_FILES };
}

/** A method that no code calls by its name is called some other way, and would silently stop being called. */
async function requireCaller({ anchor }: Target, { changed }: Proposal, listing: Listing): Promise<void> {
  if (!anchor.methodLines || !choiceFor(anchor.path)?.callsByBuiltNames) return;
  for (const place of changed) if ((await listing.lineAt(place)).includes(`.${anchor.name}`)) return;
  throw new DeckhandError(
    'rename_uncertain',
    `No code calls ${anchor.name} by name, so a framework, a template or getattr may. Nothing was changed.`,
    'If you know that none does, call again with force: true.',
  );
}

async function propose({ anchor }: Target, newName: string, context: ToolContext) {
  const asked = await askServer(context, anchor.path, 'rename', anchor, newName);
  if ('why' in asked && asked.isRefusal) throw renameRefused(asked.why.replace(/\.?$/, '.'));
  const why = 'why' in asked ? asked.why : asked.answer.gap;
  if (!why && 'answer' in asked) return asked;
  throw new DeckhandError(
    'language_server_unavailable',
    `A rename needs the whole answer of a language server, so nothing was changed. ${why}`,
    'Otherwise check each hit of find_references, and use apply_edits.',
  );
}

export async function renameSymbol(root: string, input: IntelInput, context: ToolContext): Promise<object> {
  const { dry_run, summary, encoding } = input;
  const newName = requiredParameter(input, 'new_name');
  if (!NAME.test(newName))
    throw new DeckhandError(
      'invalid_input',
      `${newName} is not a name.`,
      'Pass the new name alone, without its owner.',
    );
  const target = await findTarget(root, input, context);
  const { name } = target.anchor;
  if (target.lag.partial) throw stillIndexing(target.lag, `Another file may define ${input.symbol} too.`);
  requireFreeName(target, newName);
  const { server, answer: proposal } = await propose(target, newName, context);

  const listing = new Listing(context, encoding);
  const unresolved = await listing.visible(inOrder(proposal.unresolved), name);
  const possible = unresolved.length > 0 ? await listing.grouped(unresolved.slice(0, MAX_LISTED)) : undefined;
  const doubt = `${server} cannot tell whether ${name} means this symbol on ${plural(unresolved.length, 'line')} of code`;
  if (possible && !dry_run && !input.force) {
    const action = 'Call again with force: true, then change those of them that do with apply_edits.';
    throw new DeckhandError('rename_uncertain', `${doubt}, so nothing was changed.`, action, {
      possible,
      note: proposal.trouble,
    });
  }
  if (!dry_run && !input.force) await requireCaller(target, proposal, listing);
  const { tried } = proposal;
  const errors = tried && (await listing.problems(tried.problems.slice(0, MAX_LISTED)));
  if (tried?.problems.length && !dry_run && !input.force) {
    const message = `The rename would bring in ${plural(tried.problems.length, 'error')}, so nothing was changed.`;
    throw new DeckhandError('rename_refused', message, 'Choose another name, or pass force: true and mend them.', {
      new_errors: errors,
    });
  }
  const left = await mentions(root, name, proposal, listing, context.signal);
  const notChanged = await listing.grouped(left.places.slice(0, MAX_LISTED));

  const masking = maskingOf(context);
  const plan = () => renameSteps(root, proposal.files, { encoding, masking });
  const about = { tool: 'code_intel', summary: summary ?? `Rename ${input.symbol} to ${newName}` };
  const { steps, written, changeId } = dry_run
    ? { ...(await plan()), changeId: undefined }
    : await changeFiles(context, about, plan);
  if (dry_run) await guardSecrets(context, steps);
  const report = await reportFiles(written, dry_run || input.include_diff, masking);
  const isCut = !left.isWhole || Math.max(left.places.length, unresolved.length) > MAX_LISTED;
  const moves = proposal.files.flatMap(({ path, movesTo }) => (movesTo ? [[path, movesTo]] : []));
  const notes = [
    possible && `${doubt}: those under possible stay as they are.`,
    left.places.length > 0 &&
      `${name} also stands on ${plural(left.places.length, 'line')} under not_changed. Change those that mean this symbol.`,
    isCut && 'The lists are not whole: use search_text for the rest.',
  ];
  return {
    change_id: changeId,
    resolved_by: server,
    ...report,
    files: report.files.map(({ path, changed_lines, diff }) => ({ path, changed_lines, diff })),
    moved: moves.length > 0 ? Object.fromEntries(moves) : undefined,
    possible,
    not_changed: notChanged,
    truncated: isCut || undefined,
    note: notes.filter(Boolean).join(' ') || undefined,
    new_errors: errors,
    new_errors_note: tried?.unchecked.length
      ? `${plural(tried.unchecked.length, 'file')} could not be checked.`
      : undefined,
    ...(changeId && !tried && (await newErrors(context, steps))),
    dry_run,
  };
}
