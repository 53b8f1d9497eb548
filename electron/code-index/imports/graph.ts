import { append, groupBy } from '@shared/groups';
import { giveWay } from '@/platform/processes/give-way';
import { sql } from '@/platform/storage/sqlite';
import { isTestPath } from '@/platform/text/test-paths';
import { openIndex } from '../index-store';
import { type LinkedFile, LinkedFiles, type Resolver } from '../language-kit/links';
import { languageOf } from '../languages';
import { SOURCE_DETAILS } from '../queries';

const DAMPING = 0.85;
const ROUNDS = 20;

export interface ResolvedImport {
  specifier: string;
  line: number;
  /** Empty for an import from outside the project. */
  targets: string[];
}

export interface ImportGraph {
  /** Has every file whose imports are read. */
  imports: Map<string, ResolvedImport[]>;
  importers: Map<string, string[]>;
}

const targetsOf = (imports: ResolvedImport[]): string[] => [...new Set(imports.flatMap(({ targets }) => targets))];

/** The resolver of each file whose imports are read. */
function resolversOf(project: LinkedFiles): Map<LinkedFile, Resolver> {
  const linked = [...project.files.values()].filter(({ imports }) => imports);
  const resolvers = new Map<LinkedFile, Resolver>();
  for (const [create, files] of groupBy(linked, ({ path }) => languageOf(path)?.imports?.resolver)) {
    const resolver = create?.(project, files);
    if (resolver) for (const file of files) resolvers.set(file, resolver);
  }
  return resolvers;
}

export async function importGraph(root: string): Promise<ImportGraph> {
  const rows = sql<{ path: string; links: string }>(openIndex(root), `SELECT path, links FROM ${SOURCE_DETAILS}`).all();
  const files: LinkedFile[] = [];
  for (const { path, links } of rows) {
    await giveWay();
    files.push({ path, ...JSON.parse(links) });
  }
  const project = new LinkedFiles(files);
  const resolvers = resolversOf(project);
  const graph: ImportGraph = { imports: new Map(), importers: new Map() };

  for (const file of project.files.values()) {
    const resolver = resolvers.get(file);
    if (!resolver) continue;
    await giveWay();
    const written = (file.imports ?? []).map((entry) => {
      const found = new Set(resolver.imported(file, entry));
      const targets = [...found].filter((target): target is string => !!target && target !== file.path);
      return { specifier: entry.specifier, line: entry.line, targets };
    });
    const imports = [...written, ...(resolver.implied?.(file) ?? [])];
    graph.imports.set(file.path, imports);
    for (const target of targetsOf(imports)) append(graph.importers, target, file.path);
  }
  return graph;
}

/** PageRank of the files whose imports are read. What tests import does not count. */
export async function centrality({ imports }: ImportGraph): Promise<Map<string, number>> {
  const paths = [...imports.keys()];
  const positions = new Map(paths.map((path, position) => [path, position]));
  const edges: number[][] = [];
  for (const [path, entries] of imports) {
    await giveWay();
    edges.push(isTestPath(path) ? [] : targetsOf(entries).flatMap((target) => positions.get(target) ?? []));
  }
  let ranks = new Float64Array(paths.length).fill(1 / paths.length);
  for (let round = 0; round < ROUNDS; round += 1) {
    await giveWay();
    const next = new Float64Array(paths.length);
    let unpassed = 1;
    edges.forEach((targets, source) => {
      const passed = targets.length > 0 ? DAMPING * (ranks[source] ?? 0) : 0;
      unpassed -= passed;
      for (const target of targets) next[target] = (next[target] ?? 0) + passed / targets.length;
    });
    ranks = next.map((rank) => rank + unpassed / paths.length);
  }
  return new Map(paths.map((path, position) => [path, ranks[position] ?? 0]));
}
