import type { Project } from './project';
import type { TestFailure, TestResults } from './recipe';
import { workspacePath } from './source-locations';
import { failure, pythonFailure, vitestFailure } from './test-failure';

type Describe = (project: Project, ...captured: string[]) => TestFailure;

/** How each runner reports a failure that belongs to no test, and so is in none of its counts. */
const REPORTS: [RegExp, Describe][] = [
  [
    /^\w+ while loading conftest '(.*)'\.\n((?:.+\n?)*)/gm,
    (project, path, trace) => pythonFailure(project, workspacePath(project, path) ?? path, trace),
  ],
  [
    /^((?:INTERNALERROR>.*\n?)+)/gm,
    (project, trace) => pythonFailure(project, 'pytest', trace.replace(/^INTERNALERROR> ?/gm, '')),
  ],
  [/^ERROR: usage: .*\n.*?: error: (.*)/gm, (project, message) => failure(project, 'pytest', message)],
  [/^!+ _pytest\.outcomes\.Exit: (.*?) !+$/gm, (project, message) => failure(project, 'pytest.exit', message)],
  [
    /^\w*Error: Jest: Got error running (\w+) - (.*?), reason: (.*)/gm,
    // Its frames have the lines of the transformed file, not of the source.
    (project, hook, path, message) => ({ ...failure(project, hook, message), file: workspacePath(project, path) }),
  ],
  [/^⎯+ (Unhandled (?:Error|Rejection)|Uncaught Exception|Startup Error) ⎯+\n((?:(?!⎯).*\n)*)/gm, vitestFailure],
  [
    /^error: (?:doc)?test failed, to rerun pass `(.*)`\n\nCaused by:\n {2}process didn't exit successfully: `.*` \((.*)\)/gm,
    (project, target, cause) => failure(project, target, `The test program ended before its tests did (${cause}).`),
  ],
  [
    /^error: failed to run custom build command for `(\S+).*\n\nCaused by:\n((?:(?: .*)?\n)*)/gm,
    (project, name, log) => failure(project, `${name} (build script)`, log.split('--- stderr\n').at(-1) ?? ''),
  ],
  [
    /^\[ERROR\] (The forked VM terminated.*)\n(?:\[ERROR\] (?!Crashed|The forked).*\n)*\[ERROR\] Crashed tests:\n\[ERROR\] (.*)/gm,
    (project, message, name) => failure(project, name, message),
  ],
];

/** The results of a run that failed, with what went wrong outside its tests: a set-up, a crash or a stray error. */
export function withRunFailures(
  results: TestResults | undefined,
  text: string,
  project: Project,
): TestResults | undefined {
  const found = REPORTS.flatMap(([pattern, describe]) =>
    [...text.matchAll(pattern)].map(([, ...captured]) => describe(project, ...captured)),
  );
  if (found.length === 0) return results;
  const counted = results ?? { passed: 0, failed: 0, skipped: 0, failures: [] };
  return { ...counted, failed: counted.failed + found.length, failures: [...found, ...counted.failures] };
}
