import { BookOpen } from 'lucide-react';
import type { ReactNode } from 'react';
import type { DocumentList } from '@shared/contract/docs';
import { setParams } from '../data/navigation';
import { useQuery } from '../data/use-query';
import type { FilePlace } from '../markdown/file-places';
import { Markdown } from '../markdown/markdown';
import { Button } from '../ui/button';
import { Empty } from '../ui/empty';
import { Loaded } from '../ui/loaded';
import { GenerateButton, type Generation } from './generation';
import { useSourceDialog } from './source-dialog';

interface DocumentPaneProps extends Pick<DocumentList, 'folder' | 'documents'> {
  root: string;
  file: string;
}

export function DocumentPane({ root, file, folder, documents }: DocumentPaneProps): ReactNode {
  const text = useQuery('docs.read', { root, file }, ['files']);
  const source = useSourceDialog(root);
  const document = documents.find((candidate) => candidate.file === file);

  function open(place: FilePlace): void {
    const linked = documents.find((candidate) => `${folder}/${candidate.file}` === place.path);
    if (linked && !place.line) setParams({ file: linked.file });
    else source.links?.open(place);
  }

  return (
    // oxlint-disable-next-line jsx-a11y/no-noninteractive-tabindex -- the keyboard must be able to scroll it
    <article className="docs-reading" tabIndex={0} aria-label={document?.title ?? file}>
      {document?.isSaved === false && (
        <p className="notice quiet">A preview, made from the code as it is now. It is not saved in {folder}/.</p>
      )}
      <Loaded query={text}>{(loaded) => <Markdown text={loaded} headingLevel={2} files={{ folder, open }} />}</Loaded>
      {source.dialog}
    </article>
  );
}

interface NoDocumentsProps {
  folder: string;
  generation: Generation;
  first: string | undefined;
}

export function NoDocuments({ folder, generation, first }: NoDocumentsProps): ReactNode {
  return (
    <Empty
      icon={BookOpen}
      title="No documents yet"
      text={`Deckhand reads the code and writes an overview, the architecture and more into ${folder}/. Search works without them.`}
    >
      <GenerateButton generation={generation} exist={false} />
      {!generation.progress && <Button onClick={() => setParams({ file: first })}>Preview</Button>}
    </Empty>
  );
}
