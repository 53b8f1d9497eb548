import { groupBy } from '@shared/groups';
import { plural } from '@shared/plural';
import { findingsIn, ownFiles, type Project } from '../../analysis/project';
import { aboutFile, type Claim, claim, fromHistory, list, orElse, type Section, section } from '../section';
import { code, described, quote, series } from '../wording';
import { largestFirst, topOf } from './common';

/** Most urgent first. */
const MARKERS = ['FIXME', 'BUG', 'TODO', 'HACK', 'XXX', 'OPTIMIZE'];
const TODOS_PER_FILE = 3;

function todos(project: Project): Section {
  const all = findingsIn(ownFiles(project), ({ facts }) =>
    facts.notes?.filter(({ marker }) => MARKERS.includes(marker)),
  );
  const totals = largestFirst(groupBy(all, ({ marker }) => marker)).map(
    ([marker, notes]) => `${notes.length} ${marker}`,
  );
  const isUrgent = ({ marker }: { marker: string }) => MARKERS.indexOf(marker) < MARKERS.indexOf('TODO');
  const worthShowing =
    all.length > 25
      ? [
          ...groupBy(
            all.filter(({ text }) => text.length >= 20),
            ({ path }) => path,
          ).values(),
        ].flatMap((notes) => notes.slice(0, TODOS_PER_FILE))
      : all;
  const shown = new Set([
    ...worthShowing.filter(isUrgent).slice(0, 8),
    ...worthShowing.filter(({ marker }) => marker === 'TODO'),
    ...worthShowing,
  ]);
  const claims = [...(shown.size > 0 ? shown : all)]
    .slice(0, 25)
    .map((note) =>
      claim(
        `**${note.marker}** ${note.subject ? `in ${described(code(note.subject), note.text, 180)}` : quote(note.text, 180)}`.trim(),
        note,
      ),
    );
  const order = all.some(isUrgent)
    ? ' Defects come first, then TODOs in the most central files.'
    : ' Those in the most central files come first.';
  const summary = `${series(totals)}.${all.length > 1 ? order : ''}${all.length > 25 ? ' `handover analyze --json` lists them all.' : ''}`;
  return orElse(
    section('Marked in comments', list(claims, 25, summary)),
    `No comment is marked ${MARKERS.join(', ')}.`,
  );
}

function hotSpots({ product, commitsOf }: Project): Claim[] {
  return product
    .map(({ path }) => ({ path, commits: commitsOf.get(path) ?? [] }))
    .filter(({ commits }) => commits.length > 2)
    .toSorted((a, b) => b.commits.length - a.commits.length)
    .slice(0, 8)
    .map(({ path, commits }) => {
      const fixes = commits.filter(({ subject }) => /\b(fix(e[sd])?|bug)\b/i.test(subject)).length;
      const authors = plural(new Set(commits.map(({ author }) => author)).size, 'author');
      return aboutFile(
        topOf(path),
        `${plural(commits.length, 'commit')} by ${authors}${fixes > 0 ? `, ${fixes} with "fix" or "bug" in the subject` : ''}`,
      );
    });
}

function longFunctions({ product }: Project): Claim[] {
  return findingsIn(product, (file) => file.facts.longFunctions)
    .toSorted((a, b) => b.length - a.length)
    .slice(0, 6)
    .map((definition) => claim(`${code(definition.name)}, ${plural(definition.length, 'line')}`, definition));
}

export function techDebt(project: Project): Section[] {
  const { commits, missing } = project.history;
  const hot = section(
    'Hot spots',
    list(hotSpots(project), 8, `The product files changed most in the last ${plural(commits.length, 'commit')}.`),
  );
  return [
    todos(project),
    fromHistory(
      orElse(
        hot,
        missing ? `No history: ${quote(missing)}.` : 'No product file changed in more than two recent commits.',
      ),
    ),
    section('Longest functions', list(longFunctions(project), 6)),
  ];
}
