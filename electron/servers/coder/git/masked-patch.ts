import { join } from 'node:path';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { maskSecrets } from '@shared/mask-secrets';
import { relativePosix } from '@/platform/files/paths';
import { parseJson } from '@/platform/text/strings';
import type { Masking } from '../../host/masked-answers';
import { fileNamer } from '../secrets/file-names';
import { privateGit, type PrivateRun } from './private-git';
import type { Repository } from './repository';
import { QuotedVersion, TOO_LARGE, Versions } from './versions';

const MAX_PATCH_BYTES = 8 * 1024 * 1024;
const NARROW = 'Ask for less with diff_paths, or use read_files.';

/** One file's part of a patch, or the line of a commit. */
interface Part {
  header: string;
  hunks: string;
  /** Those of the old versions, of which a conflict has several, then that of the new one. */
  ids: string[];
  paths: string[];
}

/** Git quotes an unusual name as C does, and ends one that has a space with a tab. */
function pathIn(written: string): string {
  const name = written.startsWith('"') ? String(parseJson(written) ?? written.replace(/^"|"\t?$/g, '')) : written;
  return name.replace(/^[ab]\/|\t$/g, '');
}

function partsOf(patch: string): Part[] {
  // Every line of a hunk starts with its marks, so none can pass for one of these.
  return patch.split(/(?<=\n)(?=diff --|commit |\* Unmerged )/).map((text) => {
    const hunksAt = text.indexOf('\n@@') + 1 || text.length;
    const header = text.slice(0, hunksAt);
    const ids = /^index (\S+)/m.exec(header)?.[1]?.split(/,|\.\./) ?? [];
    const named = [...header.matchAll(/^(?:---|\+\+\+) (?!\/dev\/null$)(.*)/gm)];
    return { header, hunks: text.slice(hunksAt), ids, paths: named.map(([, written = '']) => pathIn(written)) };
  });
}

/** `sides` are the old versions and then the new one. Each line has a column of marks for each old one. */
function maskHunks(hunks: string, sides: QuotedVersion[]): string {
  const columns = sides.length - 1;
  let numbers: number[] = [];
  function maskLine(line: string): string {
    const [, ranges, heading = ''] = /^(@@+ [^@]* @@+) ?(.*)/s.exec(line) ?? [];
    if (ranges) {
      numbers = [...ranges.matchAll(/[-+](\d+)/g)].map(([, number]) => Number(number));
      // The heading is the start of some line above the hunk.
      return !heading || sides.every((side) => side.shows(heading.trim())) ? line : ranges;
    }
    if (line.startsWith('\\')) return line;
    const [marks, quoted] = [line.slice(0, columns), line.slice(columns)];
    const isRemoved = marks.includes('-');
    let shown = quoted;
    for (const [index, side] of sides.entries()) {
      // With diff.suppressBlankEmpty, an empty line has no marks.
      const isThere = index < columns ? (marks[index] ?? ' ') === (isRemoved ? '-' : ' ') : !isRemoved;
      if (!isThere) continue;
      const number = numbers[index] ?? 0;
      numbers[index] = number + 1;
      if (quoted && shown === quoted) shown = side.line(number, quoted);
    }
    return marks + shown;
  }
  return hunks.split('\n').map(maskLine).join('\n');
}

/** The patch that `query` prints, with each line masked as it would be in the whole file that it comes from. */
export async function maskedPatch(
  { root, folder }: Repository,
  query: string[],
  run: PrivateRun,
  masking: Masking,
): Promise<string> {
  const { output, isCut } = await privateGit(run, query, { maxBytes: MAX_PATCH_BYTES });
  const parts = partsOf(output.toString('utf8', 0, isCut ? output.lastIndexOf('\n') + 1 : undefined));
  const isAbsent = (id: string): boolean => /^0+$/.test(id);
  const versions = new Versions(run);
  const ids = parts.flatMap((part) => (part.hunks ? part.ids : [])).filter((id) => !isAbsent(id));
  const stored = await versions.stored([...new Set(ids)]);
  const namesOf = fileNamer(root);

  function maskPart({ hunks, ids: own, paths }: Part): string {
    const names = [...new Set(paths.flatMap((path) => namesOf(relativePosix(root, join(folder, path)))))];
    // The id of a file in the work tree is in no object database.
    const inTree = query[0] === 'diff' && paths.at(-1);
    const sides = (own.length > 1 ? own : ['', '']).map(
      (id, index, { length }) =>
        stored.get(id) ?? (inTree && index === length - 1 ? versions.onDisk(join(folder, inTree)) : undefined),
    );
    if (sides.includes(TOO_LARGE)) return `[Left out: the files of this patch are too large to be masked. ${NARROW}]\n`;
    const masked = maskHunks(
      hunks,
      sides.map((bytes) => new QuotedVersion(names, bytes as Buffer | undefined)),
    );
    masking.found ||= masked !== hunks;
    return masked;
  }
  let patch = '';
  for (const part of parts) {
    // The subject of a commit is masked here, before a page can cut it.
    const header = part.header.startsWith('commit ') ? maskSecrets(part.header).text : part.header;
    masking.found ||= header !== part.header;
    patch += header + (part.hunks && maskPart(part));
    await nextTurn(undefined, { signal: run.signal });
  }
  return isCut ? `${patch}[The rest is left out: the patch is too long to be masked. ${NARROW}]\n` : patch;
}
