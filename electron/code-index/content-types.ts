const DOCUMENT_TYPES = [
  'project-overview',
  'getting-started',
  'architecture',
  'file-structure',
  'features',
  'modules',
  'dependencies',
  'environment',
  'edge-cases-and-gotchas',
  'tech-debt-and-todos',
  'conventions',
  'testing-strategy',
  'deployment',
] as const;
export const CONTENT_TYPES = ['code', 'project-docs', ...DOCUMENT_TYPES] as const;
export type ContentType = (typeof CONTENT_TYPES)[number];

const PROSE =
  /\.(md|mdx|markdown|rst|adoc|rdoc|org)$|(?<!CMakeLists|requirements[\w-]*)\.txt$|(^|\/)(README|CHANGELOG|CHANGES|AUTHORS|LICEN[CS]E|NOTICE|COPYING)$/i;

/** The type of a file in the output folder, if it is one of the searchable documents. */
export function documentTypeOf(name: string): ContentType | undefined {
  const title = /^\d\d-(.+)\.md$/.exec(name)?.[1]?.toLowerCase();
  return DOCUMENT_TYPES.find((type) => type === title);
}

export function sourceTypeOf(path: string): ContentType {
  return PROSE.test(path) ? 'project-docs' : 'code';
}
