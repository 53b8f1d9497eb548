import type { ReactNode } from 'react';
import type { ChannelInput } from '@shared/contract';
import { plural } from '@shared/plural';
import { ACTION_LABELS } from '@shared/rewind-text';
import { changesFile, type RewindFile } from '@shared/sessions';
import { useQuery } from '../data/use-query';
import { Loaded } from '../ui/loaded';
import { Disclosure } from './disclosure';
import { FileList, FilePath } from './file-list';
import { NumberedDiff } from './numbered-diff';

const MAX_FILES_OPEN = 5;
const TONES = { restore: 'good', merge: 'good', delete: 'bad', conflict: 'bad', doubtful: 'busy', not_kept: 'busy' };

type PreviewInput = ChannelInput<'sessions.previewRewind'>;

function LateDiff({ input, path }: { input: PreviewInput; path: string }): ReactNode {
  return (
    <Loaded query={useQuery('sessions.previewRewind', { ...input, path }, [])}>
      {({ files }) => {
        const diff = files.find((file) => file.path === path)?.diff;
        return diff ? <NumberedDiff path={path} text={diff} /> : <p className="file-note">Its diff cannot be shown.</p>;
      }}
    </Loaded>
  );
}

function Label({ file: { path, action } }: { file: RewindFile }): ReactNode {
  return (
    <>
      <FilePath path={path} />
      <span className={`tag ${TONES[action]}`}>{ACTION_LABELS[action]}</span>
    </>
  );
}

function noteOf(file: RewindFile): ReactNode {
  if (file.note) return <p className={`file-note ${changesFile(file) ? 'busy' : ''}`}>{file.note}</p>;
  return file.action === 'merge' && <p className="file-note">Later work in it stays.</p>;
}

interface RewindFilesProps {
  input: PreviewInput;
  files: RewindFile[];
  isTicked(path: string): boolean;
  /** Absent where it is all or nothing. */
  onTick: ((paths: string[], isTicked: boolean) => void) | undefined;
}

/** Those that are left alone come first, since they are what a person would not expect. */
export function RewindFiles({ input, files, isTicked, onTick }: RewindFilesProps): ReactNode {
  const [changed, left] = [files.filter(changesFile), files.filter((file) => !changesFile(file))];
  const opensTicked = changed.filter(({ path }) => isTicked(path)).length <= MAX_FILES_OPEN;

  function heading(matching: RewindFile[]): ReactNode {
    const paths = matching.map(({ path }) => path);
    const count = paths.filter(isTicked).length;
    if (!onTick) return <h3>Changes {plural(changed.length, 'file')}</h3>;
    return (
      <label className="row tick-all">
        <input
          type="checkbox"
          ref={(box) => void (box && (box.indeterminate = count > 0 && count < paths.length))}
          checked={count > 0 && count === paths.length}
          onChange={(event) => onTick(paths, event.target.checked)}
        />
        Take back {count === paths.length ? '' : `${count} of `}
        {plural(paths.length, paths.length < changed.length ? 'matching file' : 'file')}
      </label>
    );
  }

  return (
    <>
      <FileList files={left} heading={() => <h3>Leaves {plural(left.length, 'file')} alone</h3>}>
        {(file) => (
          <Disclosure key={file.path} className="file-row" label={<Label file={file} />} note={noteOf(file)}>
            {null}
          </Disclosure>
        )}
      </FileList>
      <FileList files={changed} heading={heading}>
        {(file) => (
          <Disclosure
            key={file.path}
            className="file-row"
            startsOpen={opensTicked && isTicked(file.path)}
            before={
              onTick && (
                <input
                  type="checkbox"
                  aria-label={`Take back ${file.path}`}
                  checked={isTicked(file.path)}
                  onChange={(event) => onTick([file.path], event.target.checked)}
                />
              )
            }
            label={<Label file={file} />}
            note={noteOf(file)}
          >
            {file.diff ? (
              <NumberedDiff path={file.path} text={file.diff} />
            ) : (
              <LateDiff input={input} path={file.path} />
            )}
          </Disclosure>
        )}
      </FileList>
    </>
  );
}
