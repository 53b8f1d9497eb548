import type { FileFacts } from '@/code-index/facts';
import type { Definition } from '@/code-index/facts/outline';
import { centrality, importGraph, type ResolvedImport } from '@/code-index/imports/graph';
import { languageOf } from '@/code-index/languages';
import { fileFacts, listFiles } from '@/code-index/queries';
import { reindex, type ReindexOptions, withSoundIndex } from '@/code-index/reindex';
import type { Problem } from './repository-files';
import { type Role, roleOf } from './roles';

/** Images, fonts and test data are expected not to be text, so they are not worth a mention. */
const ASSET =
  /\.(png|jpe?g|gif|webp|ico|icns|bmp|avif|psd|sketch|pdf|woff2?|ttf|otf|eot|mp[34]|webm|mov|ogg|wav|zip|gz|jar|wasm|mo)$/i;

export interface SourceFile {
  path: string;
  role: Role;
  /** Set for code only. */
  language: string | undefined;
  lines: number;
  facts: FileFacts;
  /** Its main public definitions, best first. */
  definitions: Definition[];
  imports: ResolvedImport[];
  /** False for a language whose imports are not read. */
  isLinked: boolean;
  /** How many product files import it. */
  importers: number;
  /** PageRank tempered by `importers`; alone, it puts a central file's private helper near the top. */
  importance: number;
}

async function readIndex(root: string): Promise<{ files: SourceFile[]; problems: Problem[] }> {
  const indexed = listFiles(root);
  const allFacts = fileFacts(root);
  const roles = new Map(indexed.map(({ path }) => [path, roleOf(path)]));
  const graph = await importGraph(root);
  const productImports = new Map([...graph.imports].filter(([path]) => roles.get(path) === 'product'));
  const ranks = await centrality({ ...graph, imports: productImports });
  const files = indexed.map(({ path, lines }): SourceFile => {
    const facts = allFacts.get(path) ?? {};
    const importers = graph.importers.get(path)?.filter((importer) => productImports.has(importer)).length ?? 0;
    return {
      path,
      role: facts.generated ? 'generated' : (roles.get(path) ?? 'product'),
      language: languageOf(path)?.name,
      lines,
      facts,
      definitions: facts.definitions ?? [],
      imports: graph.imports.get(path)?.filter(({ line }) => line < (facts.testsFrom ?? Infinity)) ?? [],
      isLinked: graph.imports.has(path),
      importers,
      importance: Math.sqrt(((ranks.get(path) ?? 0) * ranks.size || 0.1) * (importers + 0.5)),
    };
  });
  const problems = indexed
    .filter(({ path, syntaxErrors }) => syntaxErrors > 0 && roles.get(path) === 'product')
    .map(({ path }) => ({ path, reason: 'only partly parsed' }));
  return { files: files.toSorted((a, b) => b.importance - a.importance), problems };
}

/** Brings the index up to date, and returns its files with the most central first. */
export async function loadSourceFiles(root: string, options: ReindexOptions): ReturnType<typeof readIndex> {
  const { skipped } = await reindex(root, options);
  const { files, problems } = await withSoundIndex(root, () => readIndex(root));
  const isExpected = ({ path, reason }: Problem) =>
    ASSET.test(path) || roleOf(path) === 'vendored' || (reason === 'binary' && roleOf(path) !== 'product');
  return { files, problems: [...skipped.filter((problem) => !isExpected(problem)), ...problems] };
}
