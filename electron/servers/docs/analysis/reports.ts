import { groupBy } from '@shared/groups';
import { findingsIn, folderOf, ownFiles, type Project } from './project';

// The analysis as JSON, for `handover analyze` and the `handover://analysis/` resources.

function tally<Item>(items: Item[], keyOf: (item: Item) => string): Record<string, number> {
  const counts = [...groupBy(items, keyOf)].map(([key, group]) => [key, group.length] as const);
  return Object.fromEntries(counts.toSorted((a, b) => b[1] - a[1]));
}

export function fileTree({ files }: Project) {
  const filesByFolder = tally(files, folderOf);
  return {
    totalFiles: files.length,
    totalDirs: Object.keys(filesByFolder).length,
    totalLines: files.reduce((sum, { lines }) => sum + lines, 0),
    filesByExtension: tally(files, ({ path }) => /\.\w+$/.exec(path)?.[0] ?? ''),
    largestFiles: files
      .toSorted((a, b) => b.lines - a.lines)
      .slice(0, 20)
      .map(({ path, lines }) => ({ path, lines })),
    filesByFolder,
  };
}

export function dependencyGraph({ manifests, modules }: Project) {
  return {
    manifests: manifests.map(({ path, ecosystem, dependencies }) => ({
      file: path,
      packageManager: ecosystem,
      dependencies: dependencies.map(({ name, version, development }) => ({
        name,
        version,
        type: development ? 'development' : 'production',
      })),
    })),
    modules: modules.map(({ path, files, uses }) => ({
      path,
      files: files.length,
      imports: Object.fromEntries([...uses].map(([other, link]) => [other.path, link.files])),
    })),
  };
}

export function gitHistory({ history: { commits, missing }, commitsOf }: Project) {
  const changes = [...commitsOf].map(([path, touching]) => ({ path, changes: touching.length }));
  return {
    commits: commits.length,
    recentCommits: commits.slice(0, 30).map(({ paths: _paths, ...commit }) => commit),
    mostChangedFiles: changes.toSorted((a, b) => b.changes - a.changes).slice(0, 30),
    activityByMonth: tally(commits, ({ date }) => date.slice(0, 7)),
    contributors: tally(commits, ({ author }) => author),
    warnings: missing ? [missing] : [],
  };
}

export function fullReport(project: Project) {
  const own = ownFiles(project);
  return {
    name: project.name,
    fileTree: fileTree(project),
    dependencies: dependencyGraph(project),
    gitHistory: gitHistory(project),
    todos: findingsIn(own, ({ facts }) => facts.notes),
    env: findingsIn(own, ({ facts }) => facts.variables),
    routes: findingsIn(project.product, ({ facts }) => facts.routes),
    commands: findingsIn(project.product, ({ facts }) => facts.commands),
    ast: project.product.map(({ path, language, definitions, imports }) => ({ path, language, definitions, imports })),
    tests: own.flatMap(({ path, facts }) => (facts.tests ? { path, testCount: facts.tests } : [])),
    docs: project.repository.matching(/\.(mdx?|rst|adoc)$/i),
    delivery: project.delivery.pipelines.map(({ system, name, path, triggers }) => ({ system, name, path, triggers })),
    skipped: project.repository.skipped(),
  };
}
