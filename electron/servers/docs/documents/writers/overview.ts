import { groupBy } from '@shared/groups';
import { plural } from '@shared/plural';
import { comparableName } from '@/code-index/facts/outline';
import { languageOf } from '@/code-index/languages';
import { byPath } from '@/platform/text/strings';
import { describeFile } from '../../analysis/descriptions';
import { isByPerson } from '../../analysis/history';
import { folderOf, type Project } from '../../analysis/project';
import { introOf, readIntro } from '../../analysis/prose';
import { roleOf } from '../../analysis/roles';
import { aboutFile, type Claim, claim, fromHistory, list, orElse, paragraph, type Section, section } from '../section';
import { code, codeSeries, described, quote, series } from '../wording';
import { folderName, languagesOf, largestFirst, topOf } from './common';
import { testTotals } from './testing';

function atAGlance(project: Project): Claim[] {
  const { product, manifests, delivery, config } = project;
  const languages = languagesOf(product).map(([language, files]) => `${language} (${plural(files.length, 'file')})`);
  const packages = manifests.filter(({ name }) => name);
  const main = packages.find(({ folder }) => folder === '.');
  const members = packages.filter(({ folder, path }) => folder !== '.' && roleOf(path) !== 'test');
  const license = main?.license ? `, licensed ${quote(main.license, 40)}` : '';
  const systems = [...groupBy(delivery.pipelines, ({ system }) => system)];
  const { domain, teamSize, deployTarget } = config.project;
  const stated = Object.entries({ Domain: domain, 'Team size': teamSize, 'Deploys to': deployTarget });
  return [
    claim(
      languages.length > 0
        ? `Code: ${series(languages, 4)}, not counting tests, examples and tooling`
        : 'Code: no source files found',
    ),
    main &&
      claim(`${main.ecosystem} package ${code(`${main.name} ${main.version ?? ''}`)}${license}`, topOf(main.path)),
    members[0] &&
      claim(
        `Packages in subfolders: ${codeSeries(
          members.map(({ name = '' }) => name),
          10,
        )}`,
        topOf(members[0].path),
      ),
    claim(`Tests: ${testTotals(project) ?? 'none found'}`),
    ...systems.map(([system, pipelines]) =>
      claim(
        `CI: ${system}, ${plural(pipelines.length, 'pipeline')}`,
        pipelines.find(({ name }) => /\b(ci|tests?|build)\b/i.test(name)) ?? pipelines[0],
      ),
    ),
    systems.length === 0 && claim('CI: none found'),
    ...stated.map(([label, value]) => value !== undefined && claim(described(label, String(value)))),
  ].filter((item): item is Claim => Boolean(item));
}

function readFirst({ product, commitsOf }: Project): Claim[] {
  const changes = (path: string) => commitsOf.get(path)?.length ?? 0;
  return product
    .filter(
      ({ definitions, importers, isLinked, path }) =>
        definitions.length > 0 || (importers > 0 && isLinked && !languageOf(path)?.grammar),
    )
    .map((file) => ({
      file,
      score: Math.sqrt(file.importance) * Math.log2(2 + changes(file.path)) * Math.log2(2 + file.lines),
    }))
    .toSorted((a, b) => b.score - a.score)
    .slice(0, 8)
    .map(({ file }) => {
      const description = describeFile(file);
      const reasons = [
        file.importers > 0 && `imported by ${plural(file.importers, 'file')}`,
        changes(file.path) > 1 && `${plural(changes(file.path), 'recent commit')}`,
      ].filter(Boolean);
      const what = description
        ? quote(description.text, 160)
        : file.definitions[0] && `Defines ${codeSeries(file.definitions.slice(0, 3).map(({ name }) => name))}`;
      const why = reasons.join('; ');
      return aboutFile(description ?? topOf(file.path), what && why ? `${what} (${why})` : (what ?? why));
    });
}

function existingDocs({ files, repository }: Project): Claim[] {
  const pages = files
    .filter(({ path, role }) => /\.(mdx?|rst|adoc)$/i.test(path) && (role === 'docs' || !path.includes('/')))
    .filter(({ path }) => !/^(licen[cs]e|(code.of.)?conduct|authors|notice)/i.test(path))
    .map(({ path }) => topOf(path))
    .toSorted(byPath);
  return [...groupBy(pages, ({ path }) => /^(.*?\/)??docs(?=\/)|^[^/]+/.exec(path)?.[0] ?? path)].map(
    ([name, group]) => {
      if (folderOf(group[0]) === '.') {
        const intro = /^(readme|change|history|release-notes)/i.test(name)
          ? undefined
          : repository.parse(name, readIntro);
        return aboutFile(intro ?? group[0], intro && quote(intro.text, 120));
      }
      const front = group
        .filter(({ path }) => /\/(index|readme)\.\w+$/i.test(path))
        .toSorted((a, b) => a.path.length - b.path.length)[0];
      return claim(`${plural(group.length, 'page')} in ${folderName(name)}`, front ?? group[0]);
    },
  );
}

function activity({ history: { commits, missing } }: Project): Section {
  const authors = largestFirst(groupBy(commits.filter(isByPerson), ({ author }) => author));
  const active = authors.slice(0, 3).map(([author, own]) => `${quote(author)} (${own.length})`);
  const span = `${plural(commits.length, 'recent commit')} from ${commits.at(-1)?.date} to ${commits[0]?.date}`;
  const summary = `${span}, by ${plural(authors.length, 'person', 'people')}. Most commits: ${series(active)}.`;
  const latest = commits
    .filter(isByPerson)
    .slice(0, 5)
    .map(({ hash, subject }) => claim(`${code(hash.slice(0, 7))} ${quote(subject, 100)}`));
  return orElse(section('Recent activity', list(latest, 5, summary)), `No history: ${quote(missing ?? '')}.`);
}

export function overview(project: Project): Section[] {
  const declared = project.manifests.find(({ folder, description }) => folder === '.' && description)?.description;
  const intro = introOf(project.readme);
  const stated = project.config.project.description;
  const repeats = declared && intro && comparableName(intro.text).includes(comparableName(declared.text).slice(0, 30));
  const title = project.readme.slice(0, 1).find(({ kind, text }) => kind === 'heading' && text);
  return [
    orElse(
      section(
        'What it is',
        stated ? paragraph(quote(stated, 600)) : undefined,
        declared && !repeats && paragraph(quote(declared.text, 400), declared),
        intro && paragraph(quote(intro.text, 600), intro),
        !stated &&
          !declared &&
          !intro &&
          title &&
          paragraph(`The README opens with no description, only the title "${quote(title.text)}"`, title),
      ),
      'No description was found in a README or a manifest. Set `project.description` in `.handover.yml` to give one.',
    ),
    section('At a glance', list(atAGlance(project), 12)),
    fromHistory(
      section(
        'Read these first',
        list(readFirst(project), 8, 'Ranked by how much code depends on them, how often they change and their size.'),
      ),
    ),
    orElse(
      section('Existing documentation', list(existingDocs(project), 10)),
      'No README or documentation folder was found.',
    ),
    fromHistory(activity(project)),
  ];
}
