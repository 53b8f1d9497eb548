import { parseSource } from '@/code-index/parse/parse';
import { lastName } from '@/code-index/symbols/names';
import type { Problem, RunningServer } from '@/engine/language-servers/requests';
import type { Write } from '@/history/changes/step';
import { decodeText } from '@/platform/files/text-files';
import type { ToolContext } from '../../host/tool';
import { fitting } from '../common/reply-size';
import { MAX_PARSED_LENGTH } from '../text/syntax-check';
import { Listing } from './listing';
import { askEngine } from './servers/ask';
import { byServer, choiceFor, keyFor } from './servers/choice';

const WAIT_MS = 2000;
const MAX_SHOWN = 20;
const MAX_NAMES = 50;

/** The names whose declarations an edit has changed or removed, which can break other files. */
async function changedNames({ path, before, after }: Write): Promise<string[]> {
  const declared = async (entry: Write['before']) =>
    (entry && entry.bytes.length <= MAX_PARSED_LENGTH && (await parseSource(path, decodeText(entry.bytes)))?.symbols) ||
    [];
  const [old, now] = [await declared(before), await declared(after)];
  const kept = new Set(now.map(({ qualifiedName, signature }) => `${qualifiedName}\0${signature}`));
  return old
    .filter(({ qualifiedName, signature }) => !kept.has(`${qualifiedName}\0${signature}`))
    .flatMap(({ name, parent }) =>
      parent && old.some((each) => each.qualifiedName === parent && each.kind === 'interface')
        ? [name, lastName(parent)]
        : [name],
    );
}

export async function editErrors(
  context: ToolContext,
  running: RunningServer[],
  steps: Write[],
): Promise<object | undefined> {
  const { root } = await context.workspace();
  const [problems, unchecked]: [Problem[], string[]] = [[], []];
  let isAnswered = false;
  const checks = byServer(root, steps).map(async (group) => {
    const choice = choiceFor(group[0].path);
    const key = choice && keyFor(root, group[0].path, choice);
    if (!key || !running.some(({ languages, folder }) => languages === key.languages && folder === key.folder)) return;
    const files = group.map(({ path, before, after }) => ({
      path,
      before: before?.bytes.toString('base64') ?? '',
      isGone: !after,
    }));
    const names = [...new Set((await Promise.all(group.map(changedNames))).flat())].slice(0, MAX_NAMES);
    const outcome = await askEngine(context, root, 'newErrors', { key, waitMs: WAIT_MS }, [{ files, names }]);
    if (outcome.state === 'answered') {
      isAnswered ||= group.some(({ path }) => !outcome.answer.unchecked.includes(path));
      problems.push(...outcome.answer.problems);
      unchecked.push(...outcome.answer.unchecked);
    } else if (outcome.state !== 'stopped') unchecked.push(...group.map(({ path }) => path));
  });
  await Promise.all(checks);
  const listed = fitting(unchecked, 500);
  const notes = [
    problems.length > MAX_SHOWN && `There are ${problems.length - MAX_SHOWN} more.`,
    unchecked.length > 0 &&
      `Not checked within ${WAIT_MS / 1000} s: ${listed.join(', ')}${listed.length < unchecked.length ? ' and more' : ''}. Use code_intel with action diagnostics.`,
  ];
  return {
    new_errors: isAnswered ? await new Listing(context).problems(problems.slice(0, MAX_SHOWN)) : undefined,
    new_errors_note: notes.filter(Boolean).join(' ') || undefined,
  };
}
