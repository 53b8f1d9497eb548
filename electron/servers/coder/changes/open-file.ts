import type { Span } from '@shared/secret-spans';
import type { Write } from '@/history/changes/step';
import { confine } from '@/platform/files/confine';
import { relativePosix } from '@/platform/files/paths';
import type { Masking } from '../../host/masked-answers';
import { notFound, requireFile } from '../common/file-errors';
import { fileNamer } from '../secrets/file-names';
import { covers, requireFaithfulReading, secretsIn } from '../secrets/file-secrets';
import { withStandIns, withValues } from '../secrets/stand-ins';
import { UTF8 } from '../text/encodings';
import { withLf } from '../text/lines';
import { readEntry } from './steps';
import { openText } from './text-file';

export interface TextWrite extends Write {
  /** Those that decide what is secret in the file, if the call is masked. */
  names?: string[];
  /** Whether a secret that the edit keeps would no longer be masked. */
  unmasks?: boolean;
}

/** An existing text file that a plan is changing in memory. */
export interface OpenFile {
  path: string;
  /** In a masked call, with a stand-in for each secret. */
  text: string;
  hasSecrets: boolean;
  /** As it was read. */
  bytes: Buffer;
  /** Where the secrets are in the real text, counted with LF line ends. */
  secretSpans(): Span[];
  isEncodingKnown: boolean;
  /** The step that saves `text`. */
  save(): TextWrite;
}

export async function openFile(
  root: string,
  requestedPath: string,
  { encoding, masking }: { encoding?: string; masking?: Masking } = {},
): Promise<OpenFile> {
  const location = confine(root, requestedPath);
  const path = relativePosix(root, location);
  requireFile(root, location);
  const before = readEntry(root, path);
  if (!before) throw notFound(root, location);
  const { text, codec, encode } = await openText(path, before.bytes, encoding);

  const names = masking && fileNamer(root)(path, requestedPath);
  const secrets = names ? secretsIn(names, text) : [];
  if (names && codec && codec !== UTF8) requireFaithfulReading(names, before.bytes, text, secrets);
  const hasSecrets = secrets.length > 0;
  if (masking && hasSecrets) masking.found = true;

  const save = (): TextWrite => {
    const values = secrets.map((span) => text.slice(...span));
    const saved = hasSecrets ? withValues(file.text, values) : { text: file.text, secrets: [] };
    const unmasks = names && saved.secrets.length > 0 && !covers(secretsIn(names, saved.text), saved.secrets);
    return { path, before, after: { ...before, bytes: encode(saved.text) }, names, unmasks };
  };
  const secretSpans = () => secrets.map((span) => span.map((offset) => withLf(text.slice(0, offset)).length) as Span);
  const file = {
    path,
    bytes: before.bytes,
    secretSpans,
    text: withStandIns(text, secrets),
    hasSecrets,
    isEncodingKnown: codec !== undefined,
    save,
  };
  return file;
}
