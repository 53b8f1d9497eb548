import { hash } from 'node:crypto';
import { DeckhandError } from '@shared/errors';
import { MASK } from '@shared/secret-spans';
import type { FileEdit } from '@/engine/language-servers/requests';
import { confine } from '@/platform/files/confine';
import { relativePosix } from '@/platform/files/paths';
import type { Masking } from '../../host/masked-answers';
import { type OpenFile, openFile, type TextWrite } from '../changes/open-file';
import { readEntry } from '../changes/steps';
import { type Replacement, spliceKeepingLineEnds, withLf } from '../text/lines';

export const renameRefused = (reason: string, action = 'Use find_references and apply_edits.'): DeckhandError =>
  new DeckhandError('rename_refused', `${reason} Nothing was changed.`, action);

/** The server counted in the real text, and in the file's own each secret has a stand-in of another length. */
function placedIn(file: OpenFile, { edits }: FileEdit): Replacement[] {
  const view = withLf(file.text);
  const secretSpans = file.secretSpans();
  return edits.map(({ start, end, old, text }) => {
    const earlier = secretSpans.filter(([from]) => from < end);
    const shift = earlier.reduce((sum, [from, to]) => sum + MASK.length - (to - from), 0);
    const isInSecret = earlier.some(([, to]) => to > start);
    if (!isInSecret && view.slice(start + shift, end + shift) === old)
      return { start: start + shift, end: end + shift, text };
    throw renameRefused(
      isInSecret
        ? `The rename would change a secret of ${file.path}.`
        : `The language server reads ${file.path} in another encoding.`,
    );
  });
}

/** The journal steps of a server's edits. It refuses unless every file is still what they were computed from. */
export async function renameSteps(root: string, files: FileEdit[], reading: { encoding?: string; masking?: Masking }) {
  const [steps, written]: [TextWrite[], TextWrite[]] = [[], []];
  for (const edit of files) {
    const file = await openFile(root, `./${edit.path}`, reading);
    if (file.path !== edit.path) throw renameRefused(`${edit.path} leads to another file, ${file.path}.`);
    if (hash('sha256', file.bytes) !== edit.hash) {
      const message = `${edit.path} changed after the rename was computed, so nothing was written.`;
      throw new DeckhandError('file_changed', message, 'Repeat the call.');
    }
    file.text = spliceKeepingLineEnds(file.text, placedIn(file, edit));
    const step = file.save();
    const path = edit.movesTo ? relativePosix(root, confine(root, `./${edit.movesTo}`)) : step.path;
    written.push({ ...step, path });
    if (path === step.path) steps.push(step);
    else if (readEntry(root, path))
      throw renameRefused(`${step.path} would become ${path}, which exists.`, 'Choose another name.');
    else steps.push({ ...step, path, before: undefined }, { path: step.path, before: step.before });
  }
  return { steps, written };
}
