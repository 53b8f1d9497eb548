import { escapeRegex } from '@/platform/text/strings';
import type { Project } from './project';
import type { TestFailure, TestRecipe, TestResults } from './recipe';
import { workspacePath } from './source-locations';
import { failure, linesLike, pythonFailure, vitestFailure } from './test-failure';

type Parser = TestRecipe['parse'];

/** The sum of the number that `pattern` captures, over all its matches. */
function total(text: string, pattern: RegExp): number {
  return [...text.matchAll(new RegExp(pattern, 'gm'))].reduce((sum, [, count]) => sum + Number(count), 0);
}

interface JestReport {
  testResults: {
    name: string;
    status: string;
    message?: string;
    assertionResults: { fullName: string; status: string; failureMessages: string[] | null }[];
  }[];
}

/** Vitest's report lacks the error of a suite's hook, which it only prints. */
function failedSuites(text: string, project: Project): TestFailure[] {
  const printed = text.split(/^⎯+ Failed Suites \d+ ⎯+$/m)[1]?.split(/^⎯+ \w.* ⎯+$/m, 1)[0] ?? '';
  return [...printed.matchAll(/^ FAIL {2}(.* > .*)\n((?:(?!⎯).*\n)*)/gm)].map(([, name = '', error = '']) =>
    vitestFailure(project, name, error),
  );
}

/** Vitest writes Jest's format. */
export const jest: Parser = ({ report, text }, project) => {
  if (!report.trimEnd().endsWith('}')) return undefined;
  const results: TestResults = { passed: 0, failed: 0, skipped: 0, failures: [] };
  const suites = failedSuites(text, project);
  for (const { name, status, message = '', assertionResults } of (JSON.parse(report) as JestReport).testResults) {
    const file = workspacePath(project, name);
    const failed = assertionResults.filter((test) => test.status === 'failed');
    const passed = assertionResults.filter((test) => test.status === 'passed').length;
    results.passed += passed;
    results.skipped += assertionResults.length - passed - failed.length;
    const failures = failed.map((test) =>
      failure(project, test.fullName.trim(), test.failureMessages?.join('\n') ?? ''),
    );
    // A file that cannot be loaded has no tests to fail.
    if (status === 'failed' && failed.length === 0 && (message || suites.length === 0))
      failures.push(failure(project, file ?? name, message));
    results.failures.push(...failures.map((each) => ({ file, ...each })));
  }
  results.failures.push(...suites);
  return { ...results, failed: results.failures.length };
};

/** For a file that crashes Node says only "test failed". The error is in what the file printed, up to Node's version. */
function withCrash(failed: TestFailure, crashes: string[], project: Project): TestFailure {
  const crash = failed.message === "'test failed'" && crashes.find((printed) => printed.includes(`${failed.file}:`));
  if (!crash) return failed;
  const error = /^\w*Error\b.*/m.exec(crash)?.[0] ?? crash;
  return { ...failed, ...failure(project, failed.file ?? failed.test_id, error, crash) };
}

/** Node prints TAP up to version 22, and its spec format since. */
export const nodeTest: Parser = ({ text }, project, request) => {
  if (!/^[#ℹ] pass \d+/m.test(text)) return undefined;
  const count = (names: string): number => total(text, new RegExp(`^[#ℹ] (?:${names}) (\\d+)$`));
  const tap = [...text.matchAll(/^( *)not ok \d+ - (.*)\n\1 {2}---\n([^]*?)^\1 {2}\.\.\.$/gm)]
    .filter(([, , name = '', details = '']) => !details.includes("'subtestsFailed'") && !/ # TODO/.test(name))
    .map(([, , name = '', details = '']) => {
      const error = /^( +)error: (?:\|-\n)?(.*(?:\n(?:\1 .*)?$)*)/m.exec(details)?.[2] ?? '';
      return failure(project, name, error.replace(/^ +/gm, ''), `${details.split('stack:')[1]}\n${details}`);
    });
  const spec = [...text.matchAll(/^test at (.*)\n✖ (.*?)(?: \([\d.]+ms\))?\n((?:(?: .*)?\n)*)/gm)].map(
    ([, at, name = '', details = '']) => failure(project, name, details, `${details}\n${at}`),
  );
  const crashes = text
    .replace(/^# /gm, '')
    .split(/^Node\.js v[\d.]+$/m)
    .slice(0, -1)
    .map((printed) => printed.split(/^(?: *\.\.\.|[✔✖] .*)$/m).at(-1) ?? '');
  // A file in which no test has the wanted name is reported as one test that passed.
  const idleFiles = [...text.matchAll(/^(?:✔|ok \d+ -) (.+\.[cm]?[jt]sx?)(?: \([\d.]+ms\))?$/gm)].filter(
    ([, path = '']) => request?.test_name && workspacePath(project, path),
  );
  return {
    passed: count('pass') - idleFiles.length,
    failed: count('fail|cancelled'),
    skipped: count('skipped|todo'),
    failures: [...tap, ...spec].map((failed) => withCrash(failed, crashes, project)),
  };
};

export const pytest: Parser = ({ text }, project) => {
  const summary = text.match(/^(=+ )?(\d+ [a-z ]+(, \d+ [a-z ]+)*|no tests ran) in [\d.]+s.*/gm)?.at(-1);
  if (!summary) return undefined;
  const count = (words: string): number => total(summary, new RegExp(`(\\d+) (?:${words})`));
  const sectionsUnder = (heading: string): string[] => {
    const part = text.split(new RegExp(`^=+ ${heading} =+$`, 'm'))[1]?.split(/^=+ .* =+$/m, 1)[0] ?? '';
    return part.split(/^_+ (?!_ ).* _+$/m).slice(1);
  };
  // The short summary has the ids, and the sections, in the same order, have the tracebacks.
  const sections: Record<string, string[]> = { FAILED: sectionsUnder('FAILURES'), ERROR: sectionsUnder('ERRORS') };
  const listed =
    text
      .split(/^=+ short test summary info =+$/m)
      .slice(1)
      .at(-1) ?? '';
  const failures = [...listed.matchAll(/^(FAILED|ERROR) ([^[\n]+?(?:\[.*?\])?)(?: - (.*))?$/gm)].map(
    ([, kind = '', id = '', brief = '']) => {
      const section = sections[kind]?.shift() ?? '';
      const message = linesLike(section, /^E .*/).replace(/^E {1,3}/gm, '') || brief;
      return { file: workspacePath(project, id.split('::', 1)[0] ?? ''), ...failure(project, id, message, section) };
    },
  );
  const counts = { passed: count('passed|xpassed'), failed: count('failed'), skipped: count('skipped|xfailed') };
  return { ...counts, errors: count('error'), warnings: count('warning'), failures };
};

export const go: Parser = ({ text }, project) => {
  const results: TestResults = { passed: 0, failed: 0, skipped: 0, failures: [] };
  let tests = new Map<string, { outcome?: string; log: string[] }>();
  let outsideTests: string[] = [];
  let current = outsideTests;

  function endPackage(line: string): void {
    const failedBefore = results.failures.length;
    const parents = new Set([...tests.keys()].map((name) => name.slice(0, Math.max(0, name.lastIndexOf('/')))));
    // With no outcome, the test was running when its process died.
    for (const [name, { outcome = 'FAIL', log }] of tests) {
      const hasFailedChild = () =>
        [...tests].some(([other, test]) => other.startsWith(`${name}/`) && test.outcome === 'FAIL');
      if (parents.has(name) && (outcome !== 'FAIL' || hasFailedChild())) continue;
      if (outcome === 'FAIL') results.failures.push(failure(project, name, log.join('\n')));
      else results[outcome === 'PASS' ? 'passed' : 'skipped'] += 1;
    }
    // TestMain or an init function ended the process, or failed it after the tests.
    const crashed = /^FAIL\t(\S+)\t/.exec(line)?.[1];
    if (crashed && results.failures.length === failedBefore) {
      const log = outsideTests.join('\n');
      const message =
        log.split(/^goroutine \d+ \[/m, 1)[0]?.trim() || 'The package failed outside its tests, and printed nothing.';
      results.failures.push(failure(project, crashed, message, log));
    }
    tests = new Map();
    current = outsideTests = [];
  }

  for (const line of text.split('\n')) {
    const [, outcome, name] = /^(?:=== [A-Z]+ +| *--- (PASS|FAIL|SKIP): )(\S+)/.exec(line) ?? [];
    if (name) {
      const test = tests.get(name) ?? { log: [] };
      tests.set(name, Object.assign(test, outcome && { outcome }));
      current = test.log;
    } else if (/^(ok {2}|FAIL)\t/.test(line)) endPackage(line);
    else if (line === 'PASS') current = outsideTests;
    else if (line !== 'FAIL') current.push(line.trim().replace(`${project.folder}/`, ''));
  }
  if (results.passed + results.skipped + results.failures.length === 0) return undefined;
  for (const [, name = ''] of text.matchAll(/^FAIL\t(\S+) \[(?:build|setup) failed\]/gm)) {
    const errors = new RegExp(`^# ${escapeRegex(name)}(?:_test)?(?: .*)?\\n(?:# .*\\n)?((?:[^#\\n].*\\n)*)`, 'm').exec(
      text,
    )?.[1];
    results.failures.unshift(failure(project, name, errors ?? 'The package does not build.'));
  }
  return { ...results, failed: results.failures.length };
};

export const cargo: Parser = ({ text }, project) => {
  const summaries = linesLike(text, /^test result: .*/);
  if (!summaries) return undefined;
  const failedNames = new Set(
    [...text.matchAll(/^test (.*?)(?: - should panic)? \.\.\. FAILED$/gm)].map(([, name]) => name),
  );
  const failures = [...text.matchAll(/^---- (.*) stdout ----\n([^]*?)(?=^---- |^failures:|^successes:)/gm)]
    .filter(([, name]) => failedNames.has(name))
    .map(([, name = '', log = '']) => failure(project, name, log.replace(/^note: run with .*/m, '')));
  const count = (word: string): number => total(summaries, new RegExp(`(\\d+) ${word}`));
  return { passed: count('passed'), failed: count('failed'), skipped: count('ignored'), failures };
};

/** Java's stack frames name a class, whose file is in this module or one below it. */
function javaLocation(project: Project, trace: string): Partial<TestFailure> {
  for (const [, name = '', file, line] of trace.matchAll(/^\s+at ((?:\w+\.)*)[\w$]+\.[^.(]+\(([\w.]+):(\d+)\)/gm)) {
    const inPackage = name.replaceAll('.', '/') + file;
    const paths = ['.', ...project.entries()].flatMap((module) =>
      ['test', 'main'].map((set) => `${module}/src/${set}/${file?.endsWith('.kt') ? 'kotlin' : 'java'}/${inPackage}`),
    );
    const found = paths.map((path) => workspacePath(project, path)).find(Boolean);
    if (found) return { file: found, line: Number(line) };
  }
  return {};
}

export const maven: Parser = ({ text }, project) => {
  // The lines for single classes go on with the time they took.
  const summaries = linesLike(
    text,
    /^(\[\w+\] )?Tests run: \d+, Failures: \d+, Errors: \d+, Skipped: \d+(, Flakes: \d+)?$/,
  );
  if (!summaries) return undefined;
  const count = (words: string): number => total(summaries, new RegExp(`(?:${words}): (\\d+)`));
  const failures = [
    ...text.matchAll(
      /^(?:\[ERROR\] )?(?!\[|Tests run)(.+?) +(?:-- )?Time elapsed: .*<<< (?:FAILURE|ERROR)!\n((?:.+\n)*)/gm,
    ),
  ].map(([, name = '', trace = '']) => ({ ...failure(project, name, trace, ''), ...javaLocation(project, trace) }));
  const [failed, skipped] = [count('Failures|Errors'), count('Skipped')];
  return { passed: count('Tests run') - failed - skipped, failed, skipped, failures };
};

export const dotnet: Parser = ({ text }, project) => {
  const summaries = linesLike(text, /^(\w+! +- Failed: .*| +(Passed|Failed|Skipped): +\d+$)/);
  if (!summaries) return undefined;
  const failures = [
    ...text.matchAll(
      /^ {2}Failed (.+?)(?: \[[^[\n]*\])?\n {2}Error Message:\n([^]*?)(?=^ {2}(?:Failed|Passed|Skipped) |^Failed!|^Test Run)/gm,
    ),
  ].map(([, name = '', details = '']) => failure(project, name, details.split('  Stack Trace:', 1)[0] ?? '', details));
  const count = (word: string): number => total(summaries, new RegExp(`${word}: +(\\d+)`));
  return { passed: count('Passed'), failed: count('Failed'), skipped: count('Skipped'), failures };
};

const mocha: Parser = ({ text }, project) => {
  if (!/^ +\d+ passing \(/m.test(text)) return undefined;
  const count = (word: string): number => total(text, new RegExp(`^ +(\\d+) ${word}\\b`));
  const reports =
    text
      .split(/^ +\d+ failing$/m)[1]
      ?.split(/^ {2}\d+\) /m)
      .slice(1) ?? [];
  const failures = reports.map((report) => {
    const [name = '', ...rest] = report.split(/:\n/);
    return failure(project, name.replace(/\s+/g, ' '), rest.join(':\n'));
  });
  return { passed: count('passing'), failed: count('failing'), skipped: count('pending'), failures };
};

const unittest: Parser = ({ text }, project) => {
  const summaries = linesLike(text, /^Ran \d+ tests? in [\d.]+s\n\n(OK|FAILED).*/);
  if (!summaries) return undefined;
  const failures = [...text.matchAll(/^={70}\n(?:ERROR|FAIL): (.*)\n(?:.*\n)??-{70}\n((?:(?![=-]{70}).*\n)*)/gm)].map(
    ([, name = '', traceback = '']) => pythonFailure(project, name, traceback),
  );
  // A failed set-up of a class or module is no test, and the subtests of one test each fail apart.
  const failedTests = new Set(
    failures.map(({ test_id }) => /^(?!(?:setUp|tearDown)(?:Class|Module) )\S+ \S+/.exec(test_id)?.[0]).filter(Boolean),
  );
  const skipped = total(summaries, /(?:skipped|expected failures)=(\d+)/);
  const passed = Math.max(0, total(summaries, /^Ran (\d+)/) - failedTests.size - skipped);
  return { passed, failed: failures.length, skipped, failures };
};

/** For a script or a make target, which may call any of them. */
export const anyRunner: Parser = (output, project) => {
  for (const parse of [pytest, unittest, nodeTest, mocha, cargo, go, maven, dotnet]) {
    const results = parse(output, project);
    if (results) return results;
  }
  return undefined;
};
