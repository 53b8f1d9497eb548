import { styleText } from 'node:util';
import type { Briefing, Handoff, HandoffDiff, MemoryStats, ProjectSummary, Tally, TimelineEntry } from '@shared/memory';
import { FIELD_TITLES, listIds, TEXT_FIELDS } from '@shared/memory';
import { plural } from '@shared/plural';
import { changedSinceSections, headline, sectionsOf, titleOf } from '@/servers/memory/handoff-text';
import { table } from '../../terminal/table';

const SHADES = '·░▒▓█';
const WEEKDAYS = ['Mon', 'Tue', 'Wed', 'Thu', 'Fri', 'Sat', 'Sun'];
const MAX_LANES = 8;
const MAX_TALLIES = 10;

const hasColors = process.stdout.isTTY && process.stdout.hasColors();
const paint = (style: Parameters<typeof styleText>[0], text: string): string =>
  hasColors ? styleText(style, text) : text;

const indent = (text: string): string => text.replace(/^(?=.)/gm, '  ');

const sectionView = ({ title, text }: { title: string; text: string }): string =>
  `${paint('bold', title)}\n${indent(text)}`;

export function handoffView(handoff: Handoff & { missed?: number[] }): string {
  const sections = sectionsOf(handoff).map(sectionView);
  const missed = handoff.missed?.length ? [`Its writer had not read ${listIds(handoff.missed)}.`] : [];
  return [paint('cyan', titleOf(handoff)), ...sections, ...missed].join('\n');
}

export function briefingView({ handoff, changed_since }: Briefing): string {
  return [handoffView(handoff), ...changedSinceSections(changed_since).map(sectionView)].join('\n');
}

/** A line for each handoff, with a dot in the lane of its agent or branch. */
export function logView(entries: TimelineEntry[], by: 'agent' | 'branch'): string {
  const laneOf = (entry: Handoff): string => (by === 'agent' ? entry.agent : (entry.git_branch ?? '(no branch)'));
  const lanes = [...new Set(entries.map(laneOf))].slice(0, MAX_LANES);
  const rows = entries.map((entry) => [
    lanes.map((lane) => (lane === laneOf(entry) ? '●' : '·')).join(' '),
    `#${entry.id}`,
    `${entry.created_at.slice(0, 16).replace('T', ' ')}Z`,
    laneOf(entry),
    headline(entry, 72) + (entry.missed.length > 0 ? ` [had not read ${listIds(entry.missed)}]` : ''),
  ]);
  return table(rows);
}

export function diffView(before: Handoff, after: Handoff, diff: HandoffDiff): string {
  const marks = {
    same: (text: string) => text,
    added: (text: string) => paint('green', `{+${text}+}`),
    removed: (text: string) => paint('red', `[-${text}-]`),
  };
  const fields = TEXT_FIELDS.map((field) => {
    const title = paint('bold', FIELD_TITLES[field]);
    if (before[field] === after[field]) return `${title}: unchanged`;
    return `${title}\n${indent(diff[field].map(({ change, text }) => marks[change](text)).join(''))}`;
  });
  return [`from ${titleOf(before)}`, `to   ${titleOf(after)}`, '', ...fields].join('\n');
}

export function statsView({ handoffs, redactions, agents, branches, days }: MemoryStats): string {
  const most = Math.max(1, ...days.map(({ count }) => count));
  const heatmap = WEEKDAYS.map((weekday, row) => {
    const cells = days.filter((_, index) => index % 7 === row);
    return `${weekday} ${cells.map(({ count }) => SHADES[Math.ceil((count / most) * (SHADES.length - 1))]).join(' ')}`;
  });
  const tallies = (title: string, all: Tally[]): string[] => {
    const rows = all.slice(0, MAX_TALLIES).map(({ name, count }) => [name, String(count)]);
    return rows.length > 0 ? [`${paint('bold', title)}\n${indent(table(rows))}`] : [];
  };
  return [
    `${plural(handoffs, 'handoff')}, ${plural(redactions, 'secret')} masked`,
    `${paint('bold', `Since ${days[0]?.date}`)}, ${SHADES.at(-1)} is ${most} a day\n${indent(heatmap.join('\n'))}`,
    ...tallies('Agents', agents),
    ...tallies('Branches', branches),
  ].join('\n\n');
}

export function projectsView(projects: ProjectSummary[]): string {
  const rows = projects.map(({ name, paused, handoffs, last_saved_at, key }) => [
    paused ? `${name} (paused)` : name,
    String(handoffs),
    last_saved_at?.slice(0, 10) ?? 'never',
    key,
  ]);
  return table([['Project', 'Handoffs', 'Last saved', 'Key'], ...rows]);
}
