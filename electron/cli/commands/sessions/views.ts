import { basename } from 'node:path';
import { plural } from '@shared/plural';
import {
  type SessionCall,
  type SessionDetail,
  type SessionFile,
  type SessionSummary,
  type SessionTurn,
  STATE_LABELS,
} from '@shared/sessions';
import { excerpt } from '@/platform/text/excerpt';
import { oneLine } from '@/platform/text/strings';
import { table } from '../../terminal/table';

const TITLE_LENGTH = 60;
const OUTPUT_LINES = 5;
const LISTED_FILES = 50;

const timeOf = (at: string): string => new Date(at).toLocaleString('sv-SE').slice(0, 16);
const indented = (text: string, width: number): string => text.replace(/^/gm, ' '.repeat(width));

export function sessionTable(sessions: SessionSummary[]): string {
  const rows = sessions.map(({ id, active_at, client, state, root, file_count, title }) => [
    id,
    timeOf(active_at),
    client,
    STATE_LABELS[state],
    basename(root),
    plural(file_count, 'file'),
    excerpt(title, TITLE_LENGTH),
  ]);
  return table(rows);
}

function callView({ tool, command, gist, outcome, exit_code, output }: SessionCall): string {
  const ending = exit_code ? `exit code ${exit_code}` : outcome === 'unknown' ? 'outcome not told' : outcome;
  const line = `  ${command === null ? `${tool} ${gist}` : `$ ${oneLine(command)}`}${outcome === 'succeeded' ? '' : `  (${ending})`}`;
  return output ? `${line}\n${indented(output.split('\n').slice(-OUTPUT_LINES).join('\n'), 6)}` : line;
}

export const fileView = ({ path, change, doubt, rewound }: SessionFile): string =>
  `${change.padEnd(8)}  ${path}${rewound ? '  (rewound)' : ''}${doubt ? `\n${' '.repeat(10)}${doubt}` : ''}`;

function turnView({ number, started_at, request, calls, files, plan, last_words, failure, gap }: SessionTurn): string {
  return [
    `Turn ${number} · ${timeOf(started_at)}`,
    request && request.replace(/^/gm, '> '),
    ...calls.map(callView),
    ...files.slice(0, LISTED_FILES).map((file) => indented(fileView(file), 2)),
    files.length > LISTED_FILES && `  and ${plural(files.length - LISTED_FILES, 'more file')}`,
    ...plan.map(({ text, status }) => `  [${{ done: 'x', in_progress: '>', pending: ' ' }[status]}] ${text}`),
    last_words,
    failure && `Cut short: ${failure}`,
    gap,
  ]
    .filter(Boolean)
    .join('\n');
}

export function sessionView({ id, client, state, reason, root, branch, turns, rewinds }: SessionDetail): string {
  const heading = [id, client, STATE_LABELS[state], root, branch].filter(Boolean).join(' · ');
  const past = rewinds.map(
    ({ at, from_turn, file_count, undone }) =>
      `Rewound from turn ${from_turn} at ${timeOf(at)}: ${plural(file_count, 'file')}${undone ? ' (undone)' : ''}`,
  );
  return [[heading, reason].filter(Boolean).join('\n'), ...turns.map(turnView), past.join('\n')]
    .filter(Boolean)
    .join('\n\n');
}
