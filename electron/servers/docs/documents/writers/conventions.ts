import { posix } from 'node:path';
import { groupBy } from '@shared/groups';
import { plural } from '@shared/plural';
import type { Place } from '@/code-index/language-kit/text-file';
import { anyOf, gather, languageOf } from '@/code-index/languages';
import { isByPerson } from '../../analysis/history';
import { findingsIn, type Project } from '../../analysis/project';
import { type Claim, claim, fromHistory, list, orElse, type Section, section } from '../section';
import { code, quote } from '../wording';
import { languagesOf, largestFirst, recognised, taskClaims, topOf } from './common';

/** Below this share, or this many cases, there is no convention to speak of. */
const HABIT = { share: 0.75, cases: 3 };

const TOOL_FILES: [string, RegExp][] = [
  ...gather(({ tools }) => tools?.styleConfigs),
  ['EditorConfig', /^\.editorconfig$/],
  ['pre-commit hooks', /^\.pre-commit-config\.ya?ml$/],
  ['Husky git hooks', /^\.husky\/[a-z]/],
  ['commitlint', /^\.?commitlint/],
];
const CHECKERS = gather(({ tools }) => tools?.styleTools);
const COMPONENT = anyOf(({ paths }) => paths?.components);

const GUIDES: [string, RegExp][] = [
  ['How to contribute', /^(\.github\/|docs?\/)?contributing(\.\w+)?$/i],
  ['Style guide', /^(docs?\/)?(code[-_]?)?style([-_]?guide)?\.md$/i],
  ['Instructions for coding agents', /^(AGENTS\.md|CLAUDE\.md|\.cursorrules|\.github\/copilot-instructions\.md)$/],
  ['Who reviews what', /^(\.github\/|docs\/)?CODEOWNERS$/],
  ['Pull request template', /^(\.github\/)?pull_request_template\.md$/i],
];

const CASES: [string, RegExp][] = [
  ['snake_case', /^_*[a-z\d]+(_[a-z\d]+)+$/],
  ['kebab-case', /^[a-z\d]+(-[a-z\d]+)+$/],
  ['camelCase', /^[a-z][a-z\d]*[A-Z][a-zA-Z\d]*$/],
  ['PascalCase', /^[A-Z]+[a-z][a-zA-Z\d]*$/],
];
const caseOf = (name: string): string | undefined => CASES.find(([, pattern]) => pattern.test(name))?.[0];

function habit(cases: (Place & { style: string | undefined })[], say: (style: string) => string): Claim[] {
  const telling = cases.filter(({ style }) => style);
  const [style, followers] = largestFirst(groupBy(telling, (item) => item.style))[0] ?? [];
  if (!style || !followers || followers.length < Math.max(HABIT.cases, telling.length * HABIT.share)) return [];
  const share =
    followers.length === telling.length ? '' : ` (${Math.floor((100 * followers.length) / telling.length)}%)`;
  return [claim(say(style) + share, followers[0])];
}

function habits({ product }: Project): Claim[] {
  return languagesOf(product)
    .slice(0, 3)
    .flatMap(([language, files]) => {
      const functions = findingsIn(
        files.filter(({ path }) => !COMPONENT.test(path) && !languageOf(path)?.habits?.caseIsVisibility),
        ({ definitions }) => definitions.filter(({ kind }) => kind === 'function'),
      );
      const indentOf = (indent?: string) => indent && (indent === '\t' ? 'tabs' : `${indent.length} spaces`);
      return [
        ...habit(
          files.map(({ path, facts }) => ({ ...topOf(path), style: indentOf(facts.indent) })),
          (style) => `${language} is indented with ${style}`,
        ),
        ...habit(
          files
            .filter(({ definitions }) => definitions.length > 0)
            .map(({ path }) => ({ ...topOf(path), style: caseOf(posix.basename(path).replace(/\..*/, '')) })),
          (style) => `${language} files are named in ${code(style)}`,
        ),
        ...habit(
          functions.map((found) => ({ ...found, style: caseOf(found.name) })),
          (style) => `${language} functions are named in ${code(style)}`,
        ),
      ];
    });
}

function commitStyle({ history }: Project): Claim[] {
  const commits = history.commits.filter(isByPerson);
  const styles: [string, RegExp][] = [
    ['follow Conventional Commits', /^(feat|fix|chore|docs|refactor|test|build|ci|perf|style)(\(.+\))?!?: /],
    ['start with an area and a colon', /^[\w./(), -]{1,30}: /],
    ['start with an emoji', /^(\p{Extended_Pictographic}|:\w+:)/u],
    ['start with a ticket number', /^\[?[A-Z]+-\d+/],
  ];
  const [main] = styles.flatMap(([style, pattern]) => {
    const matching = commits.filter(({ subject }) => pattern.test(subject));
    if (!matching[0] || matching.length < Math.max(HABIT.cases, commits.length * 0.6)) return [];
    return [
      claim(
        `${matching.length} of ${plural(commits.length, 'recent subject')} ${style}, such as "${quote(matching[0].subject, 100)}"`,
      ),
    ];
  });
  return main ? [main] : [];
}

export function conventions(project: Project): Section[] {
  const inManifests = project.manifests.flatMap(({ tools }) => tools).filter(({ name }) => CHECKERS.includes(name));
  const tools = [
    ...recognised(project, TOOL_FILES),
    ...[...groupBy(inManifests, ({ name }) => name)].map(([name, [first]]) => claim(name, first)),
  ];
  return [
    section('Written rules', list(recognised(project, GUIDES), 6)),
    orElse(section('Tools that enforce style', list(tools, 12)), 'No linter or formatter configuration was found.'),
    section('Run the checks', list(taskClaims(project, 'check'), 6)),
    section('Habits in the code', list(habits(project), 9)),
    fromHistory(section('Commit messages', list(commitStyle(project), 1))),
  ];
}
