import { Rewind } from 'lucide-react';
import type { ReactNode } from 'react';
import type { ListedFile } from '@shared/contract/sessions';
import { useQuery } from '../data/use-query';
import { Button } from '../ui/button';
import { Loaded } from '../ui/loaded';
import { Disclosure } from './disclosure';
import { FileList, FilePath } from './file-list';
import { NumberedDiff } from './numbered-diff';
import { askToRewind } from './rewind-dialog';

const TONES = { created: 'good', modified: '', deleted: 'bad' };

interface Scope {
  id: string;
  /** The whole session without one. */
  turn?: number | undefined;
}

function FileDiff({ id, turn, file: { path, version } }: Scope & { file: ListedFile }): ReactNode {
  return (
    <Loaded query={useQuery('sessions.diff', { id, turn, path }, [], { version })}>
      {({ files: [file], notes }) => (
        <>
          {file?.diff && <NumberedDiff path={path} text={file.diff} />}
          {notes.map((note) => (
            <p key={note} className="file-note">
              {note}
            </p>
          ))}
        </>
      )}
    </Loaded>
  );
}

export function ChangedFiles({
  id,
  turn,
  files,
  startsOpen,
}: Scope & { files: ListedFile[]; startsOpen?: boolean }): ReactNode {
  return (
    <FileList files={files}>
      {(file) => {
        const { path, change, doubt, rewound, version } = file;
        const hasContent = version !== '';
        return (
          <Disclosure
            key={path}
            className="file-row"
            startsOpen={startsOpen}
            label={
              <>
                <FilePath path={path} />
                {doubt && <span className="tag busy">in doubt</span>}
                {rewound && <span className="tag">rewound</span>}
                <span className={`tag ${TONES[change]}`}>{change}</span>
              </>
            }
            after={
              hasContent && (
                <Button
                  look="plain"
                  aria-label={`Rewind ${path}`}
                  title={turn ? `Rewind this file from turn ${turn} on` : 'Rewind this file'}
                  disabled={rewound}
                  onClick={() => askToRewind({ session: id, turn, only: path })}
                >
                  <Rewind />
                </Button>
              )
            }
            note={doubt && <p className="file-note">{doubt}</p>}
          >
            {hasContent && <FileDiff id={id} turn={turn} file={file} />}
          </Disclosure>
        );
      }}
    </FileList>
  );
}
