import { projectFolder } from '@/platform/project-files/project-roots';
import {
  describeGeneration,
  type DraftOptions,
  generate,
  type Generation,
  generationWarnings,
} from '@/servers/docs/generate';
import { describeExceptions, outputFolder, type WriteOptions } from '@/servers/docs/output/output-folder';
import { describeEstimate } from '@/servers/docs/writing/estimate';
import { describeWriting, requireAllRounds, type WritingOptions } from '@/servers/docs/writing/writer';
import { print, printJson } from '../terminal/output';
import { withProgress } from '../terminal/progress';
import { confirm } from '../terminal/prompt';

const MOST_WARNINGS = 20;

interface GenerateFlags extends DraftOptions, WriteOptions, WritingOptions {
  yes?: boolean;
  cache: boolean;
  html?: boolean;
  json?: boolean;
}

function printPlan({ output, documents, estimate }: Generation, json: boolean | undefined): void {
  const entries = documents.map(({ id, file, action, note }) => ({
    action,
    renderer: id,
    filename: file,
    reasons: [note ?? action],
  }));
  const wouldExecute = entries.filter(({ action }) => action !== 'unchanged' && action !== 'kept');
  if (json)
    return printJson({
      ok: true,
      formatVersion: 1,
      estimate,
      wouldExecute,
      wouldSkip: entries.filter((entry) => !wouldExecute.includes(entry)),
    });
  for (const { action, filename } of entries)
    if (action !== 'unchanged') print(`${output}/${filename} would be ${action}.`);
  if (wouldExecute.length === 0) print('Nothing would change.');
  if (estimate) print(describeEstimate(estimate));
}

/** Returns the first page. */
async function writeSite(root: string, options: WriteOptions): Promise<string> {
  const folder = outputFolder(root);
  const pages = (await import('@/servers/docs/output/site')).buildSite(folder, options);
  for (const warning of describeExceptions(folder.relative, pages)) console.error(warning);
  return `${folder.relative}/${pages[0]?.file}`;
}

export async function generateHere(flags: GenerateFlags): Promise<void> {
  const root = projectFolder('.');
  const allowCostly = (forThisProject: boolean) =>
    flags.yes || (process.stdin.isTTY ? confirm('Go on?') : forThisProject);
  const result = await withProgress((onProgress, onNotice) =>
    generate(root, { ...flags, noCache: !flags.cache, onProgress, onNotice, allowCostly }),
  );
  if (flags.dryRun) return printPlan(result, flags.json);
  const site = flags.html ? await writeSite(root, flags) : undefined;
  requireAllRounds(result.explanation);
  if (flags.json) return printJson({ ok: true, formatVersion: 1, ...result, site });
  for (const warning of generationWarnings({ ...result, skipped: result.skipped.slice(0, MOST_WARNINGS) }))
    console.error(warning);
  if (result.skipped.length > MOST_WARNINGS) console.error(`--json names all ${result.skipped.length} skipped files.`);
  print(describeGeneration(result));
  for (const line of describeWriting(result)) print(line);
  if (site) print(`The site starts at ${site}.`);
}

export async function buildSiteHere(flags: WriteOptions): Promise<void> {
  print(`The site starts at ${await writeSite(projectFolder('.'), flags)}.`);
}
