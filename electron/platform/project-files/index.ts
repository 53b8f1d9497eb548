// The one answer to "which files are this project": those that no ignore file names, and all that git tracks,
// in submodules and nested repositories too, but none of another worktree.
import { existsSync } from 'node:fs';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { stampAt, trackedIn } from '../git/tracked';
import { recordSplitter } from '../text/strings';
import { type Limits, type RipgrepRun, streamRipgrep } from './ripgrep';
import { foldersOf, keepOut, literalRule, onlyRules, withRules } from './rules';
import { type Survey, surveyProject, UNCOMPARED } from './survey';

export { GENERATED_FOLDERS } from './rules';

/** The user's own ignore file and newly cloned repositories have no stamp, so a whole scan trusts a survey only this long. */
const TRUST_MS = 30_000;
const MAX_REMEMBERED_ROOTS = 50;

const surveys = new Map<string, Promise<Survey>>();

function surveyAnew(root: string): Promise<Survey> {
  if (surveys.size > MAX_REMEMBERED_ROOTS) surveys.clear();
  const survey = surveyProject(root);
  surveys.set(root, survey);
  survey.catch(() => surveys.delete(root));
  return survey;
}

async function agreesWithGit({ gitStamps, checkouts }: Survey): Promise<boolean> {
  for (const [location, stamp] of gitStamps) if (stampAt(location) !== stamp) return false;
  const same = checkouts.map(
    async ({ folder, ownDirectory, tracked }) => tracked.problem || tracked === (await trackedIn(folder, ownDirectory)),
  );
  return (await Promise.all(same)).every(Boolean);
}

/** Follows git's index and worktrees, at the cost of a few looks at files while those are unchanged. */
export async function currentSurvey(root: string): Promise<Survey> {
  const known = await surveys.get(root);
  return known && (await agreesWithGit(known)) ? known : surveyAnew(root);
}

/** Also follows the ignore files that bear on `folder`. That takes a look into each folder, so it runs beside a scan. */
async function confirmedSurvey(root: string, survey: Survey, folder: string): Promise<Survey> {
  await nextTurn();
  if (!folder && Date.now() - survey.takenAt > TRUST_MS) return surveyAnew(root);
  const way = [...foldersOf([`${folder}/`])].flatMap((each) => [each, `${each}/.gitignore`]);
  const prefix = folder && `${folder}/`;
  for (const [path, stamp] of survey.treeStamps) {
    // Those that start with a dot include the rules at the root and above it.
    if (!path.startsWith(prefix) && !path.startsWith('.') && !way.includes(path)) continue;
    const location = `${root}/${path}`;
    if (stamp ? stampAt(location) !== stamp : existsSync(location)) return surveyAnew(root);
  }
  return survey;
}

export interface Scan extends Limits {
  /** What ripgrep is to do, and any filters that narrow the files further. */
  args: string[];
  /** A path from the root. It is entered even if it would be skipped. */
  folder?: string | undefined;
  /** What `args` require every path to end in, which can spare a second run. */
  ending?: string | undefined;
  /** Also covers ignored files. */
  ignored?: boolean | undefined;
}

export interface ScanRun extends RipgrepRun {
  /** Why tracked files that an ignore file names may be missing. */
  problems: string[];
}

/** Runs ripgrep over the project's files, and hands over its output in pieces, with the files in any order. */
export async function scanProject(
  root: string,
  { args, folder = '', ending = '', ignored, ...limits }: Scan,
  onOutput: (text: string) => void,
): Promise<ScanRun> {
  const survey = await currentSurvey(root);
  const outside = keepOut(root, survey.worktrees);
  // To ripgrep, `-` is standard input.
  const start = folder && folder !== '-' ? ['--', folder] : [];
  let hasOutput = false;
  function run(...rules: string[]): Promise<RipgrepRun> {
    // With headings, an empty line stands between two files, and so it must between two runs.
    let gap = hasOutput && args.includes('--heading') ? '\n' : '';
    return streamRipgrep(
      root,
      [...args, '--hidden', '--glob=!.git', ...outside, ...rules, ...start],
      limits,
      (text) => {
        onOutput(gap + text);
        [gap, hasOutput] = ['', true];
      },
    );
  }
  if (ignored) return { ...(await run('--no-ignore')), problems: [] };

  const hiddenIn = ({ hidden }: Survey): string[] =>
    hidden.filter((path) => path.startsWith(folder && `${folder}/`) && path.endsWith(ending));
  // A walk that starts inside an ignored folder reaches hidden files, which must not come twice.
  const leftForLater = hiddenIn(survey);
  const [first, confirmed] = await Promise.all([
    leftForLater.length > 0 ? withRules(leftForLater.map(literalRule), run).then((done) => done ?? run()) : run(),
    confirmedSurvey(root, survey, folder),
  ]);
  if (first.cutShort) return { ...first, problems: confirmed.problems };
  const rest = [...new Set([...leftForLater, ...hiddenIn(confirmed)])];
  if (rest.length === 0) return { ...first, problems: confirmed.problems };
  const second = await withRules(onlyRules(rest), (rules) => run('--no-ignore', rules));
  if (!second) return { ...first, problems: [UNCOMPARED] };
  const stderr = second.stderr === first.stderr ? first.stderr : first.stderr + second.stderr;
  // Ripgrep's status is 2 for an error, else 0 for a find and 1 for none.
  const exitCode = [2, 0, 1].find((code) => code === first.exitCode || code === second.exitCode) ?? null;
  return { ...second, stderr, exitCode, problems: confirmed.problems };
}

/** The paths that `args` make ripgrep list, such as `--files` or `--files-with-matches`, each once and in any order. */
export async function listProject(root: string, scan: Scan): Promise<ScanRun & { paths: string[] }> {
  const split = recordSplitter('\0');
  const paths = new Set<string>();
  const run = await scanProject(root, { ...scan, args: ['--null', ...scan.args] }, (text) => {
    for (const path of split(text)) paths.add(path);
  });
  return { ...run, paths: [...paths] };
}
