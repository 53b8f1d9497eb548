import { groupBy } from '@shared/groups';
import { gather } from '@/code-index/languages';
import type { Project } from '../../analysis/project';
import { type Passage, readProse } from '../../analysis/prose';
import { aboutFile, type Block, type Claim, claim, list, orElse, paragraph, type Section, section } from '../section';
import { code, quote } from '../wording';
import { folderName, taskClaims, topOf } from './common';
import { exampleEnvironmentFiles } from './environment';

const VERSION_FILES = new Map([
  ['.tool-versions', 'tools'],
  ...gather(({ tools }) => Object.entries(tools?.versionFiles ?? {})),
]);
const GUIDES = /^(\.github\/|docs?\/)?(contributing|development|developing|hacking|building|install)\.(md|rst)$/i;
const SETUP_GUIDES =
  /^((\w+\/)?docs?\/)?(set-?up|develop(ment|ing)?|hacking|building|install(ation|ing)?)([_-][\w-]+)?\.(md|rst)$/i;
const SETUP_HEADING = /install|set(ting)? ?up|start|build|run|develop|usage/i;
const CLONE_AND_BUILD = /git clone [^]*\n.*\b(c?make|build|install)\b/;
const MOST_SNIPPETS = 5;

function prerequisites({ manifests, repository }: Project): Claim[] {
  const runtimes = groupBy(
    manifests.flatMap(({ runtimes: declared, folder }) => declared.map((runtime) => ({ ...runtime, folder }))),
    ({ name }) => name,
  );
  // Unless the root speaks for them, packages may each ask for another version.
  const needed = [...runtimes.values()].flatMap((all) =>
    all[0].folder === '.' ? [all[0]] : [...groupBy(all, ({ value }) => value).values()].map(([first]) => first),
  );
  const pinned = repository.paths.flatMap((path) => {
    const tool = VERSION_FILES.get(path);
    return (
      (tool && repository.parse(path, ({ text }) => claim(`${tool} pinned to ${code(text, 80)}`, topOf(path)))) || []
    );
  });
  return [
    ...needed.map((runtime) =>
      claim(
        `${quote(runtime.name)} ${code(runtime.value)}${runtime.folder === '.' ? '' : ` for ${folderName(runtime.folder)}`}`,
        runtime,
      ),
    ),
    ...pinned,
  ];
}

const isShell = ({ kind, language, text }: Passage): boolean =>
  kind === 'code' &&
  /^(|sh|bash|shell|console|zsh)$/.test(language) &&
  /^(\$ |\.?\/?[a-z][\w.-]* [\w./-])/.test(text) &&
  text.split('\n').length <= 8;

/** A guide's own commands. Those for building from source come before those for installing a release. */
function ownInstructions({ readme, repository }: Project): Block[] {
  const snippets = [...readme, ...repository.parseAll(GUIDES, readProse)].filter(
    (passage) => isShell(passage) && (SETUP_HEADING.test(passage.heading) || CLONE_AND_BUILD.test(passage.text)),
  );
  const forDevelopers = snippets.filter(
    ({ heading, text }) => /build|develop|local|source/i.test(heading) || text.includes('git clone'),
  );
  const [first, ...rest] = forDevelopers.length > 0 ? forDevelopers : snippets;
  if (!first) return [];
  const later = rest.filter(({ path }) => path === first.path);
  // Cloning alone is no instruction, so the next section comes along.
  const next = /^(\$ )?git clone .*(\n(\$ )?cd \S+)?$/.test(first.text) ? later[0]?.heading : undefined;
  const together = [first, ...later.filter(({ heading }) => heading === first.heading || heading === next)];
  const cut = together[MOST_SNIPPETS];
  const shown = together
    .slice(0, MOST_SNIPPETS)
    .flatMap((snippet) => [
      paragraph(snippet.lead ? quote(snippet.lead) : quote(snippet.heading), snippet),
      { code: snippet.text, language: 'sh' },
    ]);
  return cut ? [...shown, paragraph('More steps follow there', cut)] : shown;
}

export function gettingStarted(project: Project): Section[] {
  const examples = exampleEnvironmentFiles(project).map((path) =>
    claim('Start from this example of the environment variables', topOf(path)),
  );
  const steps = (['install', 'run', 'build', 'test'] as const).map((purpose) =>
    taskClaims(project, purpose, { variants: false }).slice(0, 4),
  );
  return [
    orElse(
      section('Prerequisites', list(prerequisites(project), 8)),
      'No manifest or version file gives a runtime version.',
    ),
    orElse(
      section('Install, run and test', list(steps.flat(), 16)),
      'No manifest or Makefile gives commands for these.',
    ),
    section('Configure', list(examples, 4)),
    section("From the project's own instructions", ownInstructions(project)),
    section(
      'Setup guides',
      list(
        project.repository.matching(SETUP_GUIDES).map((path) => aboutFile(topOf(path))),
        5,
      ),
    ),
    section('Other tasks', list(taskClaims(project, 'other'), 10)),
  ];
}
