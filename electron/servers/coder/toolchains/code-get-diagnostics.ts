import * as z from 'zod';
import { DeckhandError } from '@shared/errors';
import { defineTool } from '../../host/tool';
import { plannedOnce } from '../commands/planned';
import { envField, timeoutField } from '../commands/process-fields';
import { shortfallOf } from '../commands/shortfall';
import { availabilityOf, nearest, projectAt, projectsBelow } from './choose';
import { diagnosticFields, failedCheck, parseDiagnostics } from './diagnostics';
import { CHECKERS } from './recipes/checkers';
import { intentOf, planStep, runStep, stepFields } from './step';
import { SWEEPS, sweepSyntax } from './syntax-sweep';

const input = z.object({
  path: z
    .string()
    .max(4096)
    .optional()
    .describe('The folder of the project, or for syntax also a file; the root if omitted'),
  check: z.string().max(100).optional().describe('One of available_checks in the reply; the first if omitted'),
  env: envField,
  timeout_ms: timeoutField(120_000),
});

const plan = plannedOnce(async ({ path, check, env }: z.output<typeof input>, context) => {
  const start = await projectAt((await context.workspace()).root, path);
  const choices = nearest(start, CHECKERS);
  const available_checks = [...choices.map(({ recipe }) => recipe.name), 'syntax'];
  if (check ? SWEEPS.has(check) : choices.length === 0) {
    const subprojects = choices.length === 0 ? projectsBelow(start, CHECKERS) : [];
    return { start, available_checks, subprojects };
  }
  // `lint` also finds `script:lint` and `make:lint`.
  const wanted = choices.filter(({ recipe: { name } }) => !check || name === check || name.endsWith(`:${check}`));
  const choice = wanted.find(({ project, recipe }) => project.program(recipe.command(project)[0] ?? '')) ?? wanted[0];
  if (choice) return { start, available_checks, step: { ...planStep(choice, undefined), givenEnv: env } };
  throw new DeckhandError(
    'check_not_found',
    `The project has no check named ${check}.`,
    'Use one of available_checks.',
    {
      available_checks,
    },
  );
});

export const codeGetDiagnostics = defineTool({
  name: 'code_get_diagnostics',
  description:
    "Find type errors and lint problems with the project's own checker. Returns each with file and line. " +
    'Runs one check and lists the others; the check "syntax" only parses the files and needs no tools.',
  keywords: `typecheck, typing, warnings, tsc, mypy, pyright, vet, clippy, problems, validate, valid,
    malformed, syntax, yaml, json, complain, toml, parse, types, errors, type check, type errors,
    compiler errors, static analysis, syntax errors, well formed, compiler say, compiler complain,
    check types, all errors, errors and warnings, check syntax, find syntax`.split(/,\s+/),
  input,
  example: { check: 'mypy' },
  effect: 'guarded',
  runsPrograms: true,
  readOnlyUse: 'the check "syntax"',
  async intent(given, context) {
    const { step } = await plan(given, context);
    return step ? intentOf([step]) : { effect: 'read' };
  },
  async availability({ root }) {
    const { available, note } = await availabilityOf(root, CHECKERS, undefined);
    return { available: true, note: available ? note : `Only syntax checks. ${note}` };
  },
  async run(given, context) {
    const { start, step, available_checks, subprojects } = await plan(given, context);
    if (!step) {
      const check = given.check || 'syntax';
      const { diagnostics, ...swept } = await sweepSyntax(
        start.root,
        given.path || '.',
        check,
        given.timeout_ms,
        context,
      );
      const success = diagnostics.length === 0 && !swept.timed_out;
      if (swept.timed_out) context.reportShortfall({ code: 'timeout', message: `The check ${check} ran out of time.` });
      else if (!success) context.reportShortfall(failedCheck(check, diagnostics));
      const below = subprojects?.length && { subprojects, hint: 'Pass one of subprojects as path for its own checks.' };
      return { success, check, available_checks, ...diagnosticFields(diagnostics), ...swept, ...below };
    }
    const outcome = await runStep(context, step, given.timeout_ms);
    const { success } = outcome;
    const diagnostics = parseDiagnostics(outcome.text, step.project);
    if (!success) context.reportShortfall(shortfallOf(outcome.command, failedCheck(step.name, diagnostics)));
    const findings = diagnosticFields(diagnostics);
    const fields = stepFields(step, outcome, success || findings.error_count > 0);
    return { success, check: step.name, available_checks, ...findings, ...fields };
  },
});
