import { runGit } from './run-git';
import { folderOf, type Store } from './store';
import { isNotKept, type Version } from './version';

/** By id, the contents of those of `versions` that the store has. */
export async function readBlobs(store: Store, versions: Version[]): Promise<Map<string, Buffer>> {
  const hashes = new Set(versions.flatMap((version) => (version.hash && !isNotKept(version) ? version.hash : [])));
  const blobs = new Map<string, Buffer>();
  if (hashes.size === 0) return blobs;
  const { output } = await runGit(folderOf(store), ['cat-file', '--batch'], { input: `${[...hashes].join('\n')}\n` });
  for (let at = 0; at < output.length;) {
    const start = output.indexOf('\n', at) + 1;
    const [hash = '', , size] = output.toString('latin1', at, start - 1).split(' ');
    // A missing one has no size.
    at = size === undefined ? start : start + Number(size) + 1;
    if (size !== undefined) blobs.set(hash, output.subarray(start, at - 1));
  }
  return blobs;
}
