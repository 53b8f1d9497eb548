import { relativePosix } from '@/platform/files/paths';
import { maskingOf } from '../../host/masked-answers';
import type { ToolContext } from '../../host/tool';
import { unifiedDiff } from '../changes/diff';
import { recordingChanges } from '../changes/outside-changes';
import { processFields } from '../commands/process-fields';
import { shortfallOf } from '../commands/shortfall';
import { fitting } from '../common/reply-size';
import { fileNamer } from '../secrets/file-names';
import { type Diagnostic, diagnosticFields, failedCheck, parseDiagnostics } from './diagnostics';
import { workspacePath } from './recipes/source-locations';
import { runStep } from './step';
import type { StylePlan, StyleStep } from './style-plan';

const DIFF_LENGTH = 4000;
const DIFFS_BUDGET = 16_000;
const OUTPUT_BUDGET_BYTES = 2000;

interface StyleRun {
  tool: string;
  fix: boolean;
  summary?: string;
  severity?: 'all' | Diagnostic['severity'];
  timeout_ms: number;
}

/** A formatter that only checks names the files it would change, alone on a line or as the head of a diff. */
function unformatted({ project, name }: StyleStep, text: string): Diagnostic[] {
  const named = [...text.matchAll(/^(?:--- |would reformat )?([^\s+@].{0,1000}\.\w+)$/gm)];
  const files = new Set(named.flatMap(([, path = '']) => workspacePath(project, path) ?? []));
  return [...files].map((file) => ({
    file,
    severity: 'error',
    code: 'format',
    message: `${name} would reformat this file.`,
  }));
}

async function runSteps(context: ToolContext, steps: StyleStep[], { fix, timeout_ms }: StyleRun) {
  const deadline = Date.now() + timeout_ms;
  const reports: { tool: string; success: boolean }[] = [];
  let diagnostics: Diagnostic[] = [];
  for (const step of steps) {
    const { success, text, command } = await runStep(context, step, Math.max(1, deadline - Date.now()));
    const found = [
      ...parseDiagnostics(text, step.project),
      ...(step.role === 'format' && !fix ? unformatted(step, text) : []),
    ];
    diagnostics = diagnostics.concat(found);
    const output = !success && (found.length === 0 || command.timedOut) && processFields(command, OUTPUT_BUDGET_BYTES);
    const passed = success && !found.some(({ severity }) => severity === 'error');
    if (!passed) context.reportShortfall(shortfallOf(command, failedCheck(step.name, found)));
    reports.push({ tool: step.name, success: passed, ...output });
    if (command.timedOut) break;
  }
  return { reports, diagnostics };
}

/** Runs a plan's tools. What they change is one entry in the undo journal. */
export async function runStyle(context: ToolContext, { steps, ...left }: StylePlan, run: StyleRun): Promise<object> {
  const { root } = await context.workspace();
  const { tool, summary, severity = 'all' } = run;
  const locations = [...new Set(steps.flatMap((step) => step.locations))];
  const work = () => runSteps(context, steps, run);
  const recorded = run.fix ? await recordingChanges(context, { tool, summary, locations }, work) : undefined;
  const { reports, diagnostics } = recorded?.result ?? (await work());
  const changed = recorded?.changedFiles ?? [];
  const namesOf = maskingOf(context) && fileNamer(root);
  const diffs = changed
    .slice(0, 50)
    .map(({ path, before, after }) => ({ path, diff: unifiedDiff(path, before, after, DIFF_LENGTH, namesOf?.(path)) }));
  const passed = reports.every((report) => report.success);
  const ranAll = left.tools_skipped.length === 0;
  if (passed && !ranAll)
    context.reportShortfall({
      code: 'tool_not_installed',
      message: 'A tool that the project has set up is not installed.',
    });
  return {
    success: passed && ranAll,
    file_count: locations.length,
    selected_files: fitting(
      locations.map((location) => relativePosix(root, location)),
      2000,
    ),
    ...(recorded && {
      change_id: recorded.changeId,
      written_count: changed.length,
      written_files: fitting(
        changed.map(({ path }) => path),
        8000,
      ),
      files: fitting(diffs, DIFFS_BUDGET),
    }),
    ...diagnosticFields(diagnostics.filter((each) => severity === 'all' || each.severity === severity)),
    tools_run: [...new Set(reports.map((report) => report.tool))],
    reports: fitting(reports, 8000),
    ...left,
  };
}
