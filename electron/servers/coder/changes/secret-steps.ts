import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { DeckhandError } from '@shared/errors';
import { MASK, maskSpans } from '@shared/secret-spans';
import { type Entry, isMove, type Move, type Step } from '@/history/changes/step';
import { credentialFormatOf } from '@/platform/secrets/secret-files';
import { type Masking, maskingOf, toolOf } from '../../host/masked-answers';
import type { ToolContext } from '../../host/tool';
import { fileNamer } from '../secrets/file-names';
import { covers, secretsIn } from '../secrets/file-secrets';
import { linesWithMasks, originOfMask } from '../secrets/known-masks';
import { withLf } from '../text/lines';
import { displayText } from './diff';
import type { TextWrite } from './open-file';
import { entryStats, MAX_FILE_BYTES } from './steps';

const MAX_LISTED = 20;

const maskCount = (text: string): number => text.split(MASK).length - 1;
const textOf = (entry: Entry | undefined): string =>
  entry ? withLf(displayText(entry.bytes) ?? entry.bytes.toString('latin1').replaceAll('\0', '')) : '';
const hasMask = ({ bytes }: Entry): boolean =>
  [MASK, Buffer.from(MASK, 'utf16le').subarray(0, -1)].some((mask) => bytes.includes(mask));

/** Whether the file gains a mask, and either loses a secret or has a line as it was shown masked. */
function writesMaskBack({ path, before, after, names = [path] }: TextWrite): boolean {
  if (!before || !after || !hasMask(after)) return false;
  const [old, now] = [textOf(before), textOf(after)];
  const secrets = secretsIn(names, old);
  if (secrets.length === 0) return false;
  const [real, shown] = [old, maskSpans(old, secrets).text].map((text) => new Set(linesWithMasks(text)));
  if (linesWithMasks(now).some((line) => line !== MASK && shown?.has(line) && !real?.has(line))) return true;
  if (maskCount(now) <= maskCount(old)) return false;
  const left = new Map<string, number>();
  for (const value of secretsIn(names, now).map((span) => now.slice(...span)))
    left.set(value, (left.get(value) ?? 0) + 1);
  return secrets.some((span) => {
    const value = old.slice(...span);
    const count = left.get(value) ?? 0;
    left.set(value, count - 1);
    return count <= 0;
  });
}

/** Text that was shown masked and is written elsewhere lacks its values, which go with the original. */
function refuseCopiedMasks({ path, before, after }: TextWrite): void {
  if (!after || !hasMask(after)) return;
  const present = new Set(linesWithMasks(textOf(before)));
  const gained = linesWithMasks(textOf(after)).filter((line) => !present.has(line));
  // A mask alone on its line tells nothing of its origin, except in a file of keys.
  const origin = gained
    .filter((line) => line !== MASK || credentialFormatOf(path))
    .map(originOfMask)
    .find(Boolean);
  if (!origin) return;
  throw new DeckhandError(
    'masked_text',
    `${MASK} stands for a secret of ${origin}, so ${path} would get the mask and not the value. No file was changed.`,
    'To carry the value over, move the file with move_file, or read it with reveal_secrets. For an example, write another placeholder.',
  );
}

function showsMoreAs(newName: string, names: string[], bytes: Buffer): boolean {
  const text = displayText(bytes) ?? bytes.toString('latin1');
  return !covers(secretsIn([newName], text), secretsIn(names, text));
}

/** The files of a move that their new names would mask less. */
function unmaskedByMove(root: string, { from, path }: Move): string[] {
  const isWeakened = (inner: string): boolean => {
    const format = credentialFormatOf(from + inner);
    return format !== undefined && format !== credentialFormatOf(path + inner);
  };
  const source = join(root, from);
  const stats = entryStats(source);
  const describe = (inner: string): string => `${from}${inner} as ${path}${inner}`;
  if (stats?.isDirectory()) {
    // A rule goes by a file's name and that of its folder, so what lies deeper keeps its rule.
    return readdirSync(source)
      .map((name) => `/${name}`)
      .filter(isWeakened)
      .map(describe);
  }
  if (!stats) return [];
  const isShown =
    stats.isFile() && stats.size <= MAX_FILE_BYTES
      ? showsMoreAs(path, fileNamer(root)(from), readFileSync(source))
      : isWeakened('');
  return isShown ? [describe('')] : [];
}

function unmaskedByWrite({ path, after, unmasks }: TextWrite, steps: TextWrite[]): string[] {
  if (unmasks) return [`${path}, in which this edit leaves a secret that no rule recognises any more`];
  const original = after && steps.find((step) => step.before === after && step.path !== path);
  const isShown = original && showsMoreAs(path, original.names ?? [original.path], after.bytes);
  return isShown ? [`${original.path} as ${path}`] : [];
}

/** What each call's first plan would unmask. A later plan is made under locks, where nobody can be waited for. */
const firstPlans = new WeakMap<Masking, string>();

async function askBeforeUnmasking(context: ToolContext, masking: Masking, steps: Step[]): Promise<void> {
  const { root } = await context.workspace();
  const writes = steps.filter((step) => !isMove(step));
  const unmasked = steps.flatMap((step) => (isMove(step) ? unmaskedByMove(root, step) : unmaskedByWrite(step, writes)));
  const listing = unmasked.slice(0, MAX_LISTED).join('\n') + (unmasked.length > MAX_LISTED ? '\nand more' : '');
  const first = firstPlans.get(masking);
  firstPlans.set(masking, first ?? listing);
  if (!listing || listing === first) return;
  if (first !== undefined) {
    const message = 'Another program changed the file during this call, so nothing was written.';
    throw new DeckhandError('file_changed', message, 'Read the file again, then repeat the call.');
  }
  if (masking.mayAsk) {
    return context.authorize({ effect: 'reveal', detail: `Let agents read secrets that are masked now:\n${listing}` });
  }
  throw new DeckhandError(
    'masked_text',
    `This change would make secrets readable: ${listing}.`,
    'Leave them as they are, and say so in your report.',
  );
}

/** Every planned change passes here before it is written: it may neither destroy a secret with its mask nor unmask one. */
export async function guardSecrets(context: ToolContext, steps: Step[]): Promise<void> {
  const [tool, masking] = [toolOf(context), maskingOf(context)];
  // An undo brings back what was there, and an edit that was matched against the real value means what it says.
  if (tool === 'undo_edit' || (tool === 'apply_edits' && !masking)) return;
  const damaged = steps.find((step) => !isMove(step) && writesMaskBack(step));
  if (damaged) {
    throw new DeckhandError(
      'masked_text',
      `${MASK} stands for a secret of ${damaged.path}, and writing it would destroy that secret. No file was changed.`,
      'Change only the lines that you mean, with apply_edits. To remove a secret on purpose, write another placeholder.',
    );
  }
  if (!masking) return;
  const writes: TextWrite[] = steps.filter((step) => !isMove(step));
  // A backup holds what was on disk.
  const originals = new Set(writes.map(({ before }) => before));
  for (const write of writes) if (!originals.has(write.after)) refuseCopiedMasks(write);
  await askBeforeUnmasking(context, masking, steps);
}
