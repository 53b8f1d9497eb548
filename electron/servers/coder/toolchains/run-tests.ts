import * as z from 'zod';
import { DeckhandError } from '@shared/errors';
import { isInside, relativePosix } from '@/platform/files/paths';
import { defineTool } from '../../host/tool';
import { plannedOnce } from '../commands/planned';
import { envField, timeoutField } from '../commands/process-fields';
import { shortfallOf } from '../commands/shortfall';
import { existingLocation } from '../common/locations';
import { fitting } from '../common/reply-size';
import { availabilityOf, nearest, projectAt, projectsBelow } from './choose';
import { diagnosticFields, parseDiagnostics } from './diagnostics';
import type { Project } from './recipes/project';
import { asOperand, type TestRecipe, type TestResults } from './recipes/recipe';
import { withRunFailures } from './recipes/run-failures';
import { TEST_RUNNERS } from './recipes/test-runners';
import { intentOf, planStep, runStep, stepFields } from './step';

const FAILURES_BUDGET = 20_000;
/** From Go, .NET and Maven, which then print no counts. */
const NO_TESTS = /\[no test|^No test matches|^\[INFO\] BUILD SUCCESS/m;

const input = z.object({
  test_framework: z
    .enum(TEST_RUNNERS.map(({ name }) => name))
    .optional()
    .describe('Detected if omitted'),
  filter_path: z
    .string()
    .max(4096)
    .optional()
    .describe('A test file, folder or subproject; pytest also takes file::test'),
  test_name: z.string().max(1000).optional().describe('Only tests whose name matches'),
  fail_fast: z.boolean().default(false),
  parallel: z.number().int().min(1).max(64).optional().describe('Workers; pytest needs pytest-xdist'),
  coverage: z.boolean().default(false),
  verbose: z.boolean().default(false),
  env: envField,
  timeout_ms: timeoutField(300_000),
});

const plan = plannedOnce(async ({ test_framework, filter_path, env, ...options }: z.output<typeof input>, context) => {
  const { root } = await context.workspace();
  const [path, ...testId] = (filter_path || '.').split('::');
  const { location, isFolder } = existingLocation(root, path ?? '.');
  const start = await projectAt(root, location);
  const named = TEST_RUNNERS.filter(({ name }) => name === (test_framework ?? name));
  const [forced] = test_framework ? named : [];
  const choice =
    nearest(
      start,
      named.filter(({ files }) => isFolder || (files?.test(location) ?? true)),
    )[0] ??
    (forced && { project: start.at(root), recipe: forced, evidence: 'test_framework' });
  if (!choice) {
    throw new DeckhandError(
      'framework_not_configured',
      `No test runner is set up for ${path}.`,
      'Pass a subproject as filter_path, name a test_framework, or use terminal_exec.',
      { choices: projectsBelow(start, TEST_RUNNERS) },
    );
  }
  const { project, recipe } = choice;
  const filter = isInside(location, project.folder)
    ? undefined
    : [asOperand(relativePosix(project.folder, location)), ...testId].join('::');
  const request = { ...options, filter_path: filter };
  return {
    recipe,
    request,
    step: { ...planStep(choice, request), givenEnv: env },
    ignored: recipe.lacks?.filter((option) => request[option]) ?? [],
  };
});

function describeFailure(parsed: TestResults | undefined): string {
  const failed = (parsed?.failed ?? 0) + (parsed?.errors ?? 0);
  return parsed && failed > 0 ? `Tests: ${failed} failed, ${parsed.passed} passed.` : 'The test run failed.';
}

/** A script or a Makefile chooses its own files, and no option keeps it out of a folder. */
function worktreeWarning({ lacks }: TestRecipe, { otherWorktrees }: Project): object {
  if (!lacks?.includes('filter_path') || otherWorktrees.length === 0) return {};
  return {
    other_worktree: `This command chooses its own files, so the result may include tests of another git worktree: ${otherWorktrees.join(', ')}.`,
  };
}

export const runTests = defineTool({
  name: 'run_tests',
  description:
    "Run the project's tests with its own runner. Returns counts, and each failure with its file and line. " +
    'Knows vitest, jest, node:test, pytest, Go, Cargo, Maven, .NET, a test script and make.',
  keywords: `test, suite, specs, coverage, pass, green, regression, flaky, e2e, mocha, rspec, junit,
    fails, unit test, test suite, failing tests, run tests, tests pass, check works, execute tests`.split(/,\s+/),
  input,
  example: { filter_path: 'tests/test_cart.py', fail_fast: true },
  effect: 'guarded',
  runsPrograms: true,
  intent: async (given, context) => intentOf([(await plan(given, context)).step]),
  availability: ({ root }) => availabilityOf(root, TEST_RUNNERS, input.parse({})),
  async run(given, context) {
    const { recipe, request, step, ignored } = await plan(given, context);
    const outcome = await runStep(context, step, given.timeout_ms);
    const counted = recipe.parse(outcome, step.project, request);
    const parsed = outcome.success ? counted : withRunFailures(counted, outcome.text, step.project);
    // Most runners exit with 0 when a filter leaves them nothing to do.
    const isFiltered = (['filter_path', 'test_name'] as const).some((name) => request[name] && !ignored.includes(name));
    const ranNothing =
      outcome.success &&
      (isFiltered || given.test_framework) &&
      (parsed ? parsed.passed + parsed.failed === 0 : NO_TESTS.test(outcome.text));
    const explained = outcome.success ? parsed !== undefined : Boolean(parsed?.failures.length);
    // Tests that do not compile fail with diagnostics in place of results.
    const diagnostics = explained || outcome.success ? [] : parseDiagnostics(outcome.text, step.project);
    if (!outcome.success || ranNothing) {
      const message = ranNothing ? 'No test ran.' : describeFailure(parsed);
      context.reportShortfall(shortfallOf(outcome.command, { code: 'tests_failed', message }));
    }
    return {
      success: outcome.success && !ranNothing,
      ...(ranNothing && { summary: 'No test ran. Check filter_path, test_name and test_framework.' }),
      framework: recipe.name,
      ...(parsed && { parsed: { ...parsed, failures: fitting(parsed.failures, FAILURES_BUDGET) } }),
      ...(diagnostics.length > 0 && diagnosticFields(diagnostics)),
      ...(ignored.length > 0 && { ignored_options: ignored }),
      ...worktreeWarning(recipe, step.project),
      ...stepFields(step, outcome, explained && !given.verbose && !given.coverage),
    };
  },
});
