import { projectFolder } from '@/platform/project-files/project-roots';
import { analyseProject } from '@/servers/docs/analysis/project';
import { fullReport } from '@/servers/docs/analysis/reports';
import { print, printJson } from '../terminal/output';
import { withProgress } from '../terminal/progress';

export async function analyzeHere({ json, gitDepth }: { json?: boolean; gitDepth?: string }): Promise<void> {
  const root = projectFolder('.');
  const report = fullReport(
    await withProgress((onProgress) => analyseProject(root, { fullHistory: gitDepth === 'full', onProgress })),
  );
  if (json) return printJson({ ok: true, formatVersion: 1, ...report });
  const figures = {
    Project: report.name,
    Files: report.fileTree.totalFiles,
    Lines: report.fileTree.totalLines,
    Modules: report.dependencies.modules.length,
    Manifests: report.dependencies.manifests.length,
    'Commits read': report.gitHistory.warnings[0] ?? report.gitHistory.commits,
    'Test files': report.tests.length,
    'CI pipelines': report.delivery.length,
    'HTTP routes': report.routes.length,
    'Marked comments': report.todos.length,
    'Environment variables': new Set(report.env.map(({ name }) => name)).size,
    'Files skipped': report.skipped.length,
  };
  for (const [label, figure] of Object.entries(figures)) print(`${label.padEnd(22)} ${figure}`);
  print('\n--json prints each finding with its place.');
}
