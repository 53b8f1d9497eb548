import { basename, dirname, join, resolve } from 'node:path';
import { PERSON } from '@shared/agent-names';
import { DeckhandError } from '@shared/errors';
import { plural } from '@shared/plural';
import { rewindText } from '@shared/rewind-text';
import { changesFile, type RewindPreview } from '@shared/sessions';
import { requireSession } from '@/history/sessions/rows';
import { realLocation } from '@/platform/files/confine';
import { isInside, relativePosix } from '@/platform/files/paths';
import { catchUpWith, previewRewind, rewindAsUser } from '@/servers/coder/rewind/rewind';
import { sessionDiff } from '@/servers/coder/rewind/session-diff';
import { print, printable, printJson } from '../../terminal/output';
import { confirm } from '../../terminal/prompt';
import { refuseAnyAgent } from './user-only';
import { fileView } from './views';

const MAX_DIFF_LENGTH = 64 * 1024 * 1024;

interface Selection {
  turn?: number;
  file?: string[];
  json?: boolean;
}

type RewindOptions = Selection & Partial<Record<'doubtful' | 'overwrite' | 'undo' | 'dryRun' | 'yes', boolean>>;

/** A path counts from the working folder where that is part of the session's, and from the session's otherwise. */
function fromRoot(id: string, files: string[] | undefined): string[] | undefined {
  const { root } = requireSession(id);
  const base = isInside(root, realLocation(process.cwd())) ? process.cwd() : root;
  return files?.map((file) => {
    const absolute = resolve(base, file);
    return relativePosix(root, join(realLocation(dirname(absolute)), basename(absolute))) || '.';
  });
}

/** A carriage return at the end of a line is part of the file, and harms no terminal. */
const printDiff = (text: string): void =>
  print(
    text
      .split(/(\r?\n)/)
      .map((piece, index) => (index % 2 ? piece : printable(piece)))
      .join(''),
  );

export async function diff(id: string, { turn, file, each, json }: Selection & { each?: boolean }): Promise<void> {
  await catchUpWith(id);
  const { files, notes } = await sessionDiff({ session: id, turn, each, files: fromRoot(id, file) }, MAX_DIFF_LENGTH);
  if (json) return printJson({ ok: true, files, notes });
  const parts = files.map((each) => `${fileView(each)}\n${each.diff}`);
  printDiff(
    [...parts, files.length === 0 && 'It changed no files.', ...notes].filter(Boolean).join('\n').replace(/\n$/, ''),
  );
}

function hintsFor({ files }: RewindPreview): string[] {
  const has = (wanted: string): boolean => files.some(({ action }) => action === wanted);
  return [
    has('conflict') && 'To put a file in conflict back over the later work, add --overwrite --file PATH.',
    has('doubtful') && 'To take back a change that is in doubt, add --doubtful --file PATH.',
  ].filter((hint) => hint !== false);
}

export async function rewind(id: string, options: RewindOptions): Promise<void> {
  const { turn, file, doubtful, overwrite, undo, dryRun, yes, json } = options;
  if (undo && (turn !== undefined || file)) {
    throw new DeckhandError('invalid_arguments', '--undo takes back a whole rewind.', 'Leave out --turn and --file.');
  }
  if (!dryRun) refuseAnyAgent('rewind', "Call Deckhand's tool rewind_session, which asks the user.");
  const request = { session: id, turn, files: fromRoot(id, file), doubtful, overwrite, undo };
  const show = (preview: RewindPreview): void => {
    const text = [rewindText(preview), ...hintsFor(preview)].filter(Boolean).join('\n');
    if (text && !json) printDiff(text);
  };

  const preview = yes && !dryRun ? undefined : await previewRewind(request, dryRun ? MAX_DIFF_LENGTH : 0);
  if (preview) show(preview);
  const isWanted = !dryRun && (preview?.files.some(changesFile) ?? true);
  if (preview && isWanted && !(await confirm(undo ? 'Undo the rewind?' : 'Rewind?'))) {
    throw new DeckhandError(
      'declined',
      'Nothing was changed.',
      'Answer y to go ahead, or see the diff with --dry-run.',
    );
  }
  const outcome = isWanted || !preview ? await rewindAsUser(request, preview?.fingerprint, PERSON) : preview;
  if (json) return printJson({ ok: true, ...outcome, applied: isWanted });
  if (!preview) show(outcome);
  const count = outcome.files.filter(changesFile).length;
  if (count === 0) print(outcome.files.length > 0 ? 'No file was changed.' : 'There is nothing to take back.');
  else if (dryRun) print('This was a dry run, so nothing was changed.');
  else if (undo) print(`Undid the rewind in ${plural(count, 'file')}.`);
  else print(`Rewound ${plural(count, 'file')}. To undo that, run \`deckhand rewind ${outcome.session} --undo\`.`);
}
