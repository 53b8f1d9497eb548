import { plural } from '@shared/plural';
import { rootId } from '@/platform/project-files/project-roots';
import { withLock } from '@/platform/storage/process-lock';
import { analyseProject, type AnalysisOptions } from './analysis/project';
import type { Problem } from './analysis/repository-files';
import { selectDocuments } from './documents/catalog';
import { writeDocuments } from './documents/writers/write-documents';
import { renderDocument, type RenderOptions } from './output/markdown';
import {
  describeExceptions,
  type Outcome,
  outputFolder,
  writeOutputFile,
  type WriteOptions,
} from './output/output-folder';
import { withEarlierWriting } from './writing/earlier-writing';
import { addWriting, chooseWriter, type Writer, type Writing, type WritingOptions } from './writing/writer';

export interface DraftOptions extends Pick<AnalysisOptions, 'onProgress' | 'noCache'> {
  /** Names of documents or groups, separated by commas. */
  only?: string;
  audience?: RenderOptions['audience'];
}

/** Works out the documents and writes nothing into the repository. */
export async function draftDocuments(root: string, options: DraftOptions & WritingOptions = {}, writer?: Writer) {
  const wanted = selectDocuments(options.only);
  const folder = outputFolder(root);
  const project = await analyseProject(root, options);
  const rendering = {
    project: project.name,
    audience: options.audience ?? project.config.audience,
    output: folder.relative,
  };
  const plain = writeDocuments(project, wanted);
  const { documents, ...writing }: Writing = writer
    ? await addWriting(root, project, plain, writer, options)
    : { documents: plain };
  const drafts = documents.map((document) => ({ ...document, text: renderDocument(document, rendering) }));
  return { folder, drafts, skipped: project.repository.skipped(), ...writing };
}

export interface Generation extends Omit<Writing, 'documents'> {
  /** The output folder, relative to the root. */
  output: string;
  documents: (Outcome & { id: string })[];
  skipped: Problem[];
}

/** Also resolves if rounds failed; `requireAllRounds` turns that into an error. */
export function generate(
  root: string,
  options: DraftOptions & WriteOptions & WritingOptions = {},
): Promise<Generation> {
  return withLock(`generate-${rootId(root)}`, async () => {
    const { folder, drafts, ...report } = await draftDocuments(root, options, await chooseWriter(root, options));
    const documents = drafts.map(({ id, file, text, explained }) => {
      const isFinal = options.staticOnly || (explained && (options.dryRun || explained.used.length > 0));
      const content = isFinal ? text : withEarlierWriting(folder, file, text);
      return { id, ...writeOutputFile(folder, file, content, options) };
    });
    return { output: folder.relative, documents, ...report };
  });
}

export function describeGeneration({ output, documents }: Generation): string {
  const tally = (...actions: Outcome['action'][]) => documents.filter(({ action }) => actions.includes(action));
  const kept = tally('kept').map(({ file }) => file);
  const written = `${plural(tally('created', 'updated', 'replaced').length, 'document')} written to ${output}/, ${tally('unchanged').length} unchanged`;
  return kept.length > 0 ? `${written}; kept a person's version of ${kept.join(', ')}.` : `${written}.`;
}

export function generationWarnings({ output, documents, skipped }: Generation): string[] {
  return [...skipped.map(({ path, reason }) => `Skipped ${path}: ${reason}`), ...describeExceptions(output, documents)];
}
