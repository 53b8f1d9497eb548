import type { Project } from '../../analysis/project';
import { DOCUMENTS, type DocumentId, type DocumentInfo, type KnownDocument } from '../catalog';
import type { Section } from '../section';
import { architecture } from './architecture';
import { conventions } from './conventions';
import { dependencies } from './dependencies';
import { deployment } from './deployment';
import { edgeCases } from './edge-cases';
import { environment } from './environment';
import { features } from './features';
import { fileStructure } from './file-structure';
import { gettingStarted } from './getting-started';
import { indexPage } from './index-page';
import { modules } from './modules';
import { overview } from './overview';
import { techDebt } from './tech-debt';
import { testing } from './testing';

export interface Document extends DocumentInfo {
  sections: Section[];
  /** The sections with a model's text added, the rounds that wrote it, and the error code of each that failed. */
  explained?: { sections: Section[]; model: string; used: string[]; failed: Record<string, string> };
}

const WRITERS: Record<DocumentId, (project: Project, exists: (document: DocumentInfo) => boolean) => Section[]> = {
  '00-index': indexPage,
  '01-project-overview': overview,
  '02-getting-started': gettingStarted,
  '03-architecture': architecture,
  '04-file-structure': fileStructure,
  '05-features': features,
  '06-modules': modules,
  '07-dependencies': dependencies,
  '08-environment': environment,
  '09-edge-cases': edgeCases,
  '10-tech-debt': techDebt,
  '11-conventions': conventions,
  '12-testing': testing,
  '13-deployment': deployment,
};

/** All fourteen are always worked out, the index last, because it names the files that the others could not read. */
export function writeDocuments(project: Project, wanted: KnownDocument[]): Document[] {
  const isWanted = ({ id }: DocumentInfo) => wanted.some((document) => document.id === id);
  const exists = (document: DocumentInfo) =>
    isWanted(document) || project.repository.has(`${project.config.output}/${document.file}`);
  return DOCUMENTS.toReversed()
    .map((info) => ({ ...info, sections: WRITERS[info.id](project, exists).filter(({ blocks }) => blocks.length > 0) }))
    .filter(isWanted)
    .toReversed();
}
