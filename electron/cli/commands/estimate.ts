import { plural } from '@shared/plural';
import type { RawChoice } from '@/models/language/choice';
import { openModel } from '@/models/language/open-model';
import { projectFolder } from '@/platform/project-files/project-roots';
import { analyseProject } from '@/servers/docs/analysis/project';
import { selectDocuments } from '@/servers/docs/documents/catalog';
import { describeEstimate, type Estimate, estimateRounds } from '@/servers/docs/writing/estimate';
import { planRounds } from '@/servers/docs/writing/plan';
import { print, printJson } from '../terminal/output';
import { withProgress } from '../terminal/progress';

interface EstimateFlags extends RawChoice {
  only?: string;
  json?: boolean;
  verbose?: boolean;
}

function printEstimate(estimate: Estimate, verbose = false): void {
  for (const { name, cached, inputTokens, files } of estimate.rounds) {
    print(`${name}: ${cached ? 'cached' : `${plural(inputTokens, 'token')} from ${plural(files.length, 'file')}`}`);
    if (verbose) for (const file of files) print(`  ${file}`);
  }
  print(describeEstimate(estimate));
}

export async function estimateHere({ only, json, verbose, ...flags }: EstimateFlags): Promise<void> {
  const root = projectFolder('.');
  const documents = selectDocuments(only).map(({ id }) => id);
  const model = await openModel(root, { flags });
  const project = await withProgress((onProgress) => analyseProject(root, { onProgress }));
  const estimate = estimateRounds(
    planRounds(root, project, model, documents),
    model,
    project.config.costWarningThreshold,
  );
  if (json) printJson({ ok: true, formatVersion: 1, ...estimate });
  else printEstimate(estimate, verbose);
}
