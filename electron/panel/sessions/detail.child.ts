import type { Handlers } from '@shared/contract/channel';
import type { ListedFile, sessionChannels, TurnOutline } from '@shared/contract/sessions';
import type { SessionTurn } from '@shared/sessions';
import { changedFiles, namedFiles } from '@/history/sessions/files';
import { summaryOf, turnDetails } from '@/history/sessions/queries';
import { rewindsOf, type TracedChange, tracedChanges } from '@/history/sessions/rewinds';
import { requireSession, requireTurn, type SessionRow, turnsOf } from '@/history/sessions/rows';
import { excerpt } from '@/platform/text/excerpt';
import { sha256 } from '@/platform/text/sha256';
import { oneLine } from '@/platform/text/strings';
import { clientName } from './client-name';

const TURNS_SHOWN = 50;
const HEADLINE_LENGTH = 200;
/** A single file gets a quarter of this. */
const MAX_DIFF_LENGTH = 4_000_000;

const versionOf = (content: unknown): string => sha256(JSON.stringify(content)).slice(0, 16);

const gapsOf = (session: SessionRow): string[] => [...new Set(turnsOf(session).flatMap(({ gap }) => gap ?? []))];

function filesOf(session: SessionRow, changes: TracedChange[], turn?: number): ListedFile[] {
  return [
    ...changedFiles(changes).map(({ runs, ...file }) => ({ ...file, version: versionOf(runs) })),
    ...namedFiles(session, { turn }).map((file) => ({ ...file, version: '' })),
  ];
}

function outlineOf(turn: SessionTurn, changes: TracedChange[]): TurnOutline {
  const { number, started_at, request, files, failure, gap } = turn;
  const own = files.filter(({ doubt }) => !doubt);
  return {
    number,
    started_at,
    headline: request && excerpt(oneLine(request), HEADLINE_LENGTH),
    fileCount: own.length,
    doubtCount: files.length - own.length,
    isRewound: own.length > 0 && own.every(({ rewound }) => rewound),
    isCutShort: failure !== null,
    hasGap: gap !== null,
    version: versionOf([turn, changes.findLast((change) => change.turn === number)?.id]),
  };
}

/** Those with all the words or, as a session matches with its words in different turns too, with any. */
function mentioning(turns: SessionTurn[], query: string): SessionTurn[] {
  const words = query.toLowerCase().match(/\S+/g);
  if (!words) return [];
  const counts = turns.map(({ request, last_words, failure, plan, calls, files }) => {
    const parts = [
      plan.map(({ text }) => text),
      calls.map((call) => call.command ?? call.gist),
      files.map(({ path }) => path),
    ];
    const text = [request, last_words, failure, ...parts.flat()].join('\n').toLowerCase();
    return words.filter((word) => text.includes(word)).length;
  });
  const needed = counts.includes(words.length) ? words.length : 1;
  return turns.filter((_, index) => (counts[index] ?? 0) >= needed);
}

export const sessionDetails = {
  'sessions.get'({ id, upTo = Infinity, query = '' }) {
    const session = requireSession(id);
    const changes = tracedChanges(session);
    const all = turnDetails(session, changes);
    const matches = mentioning(all, query);
    const turns = (matches.length > 0 ? matches : all).toReversed();
    const first = Math.min(turns.filter(({ number }) => number > upTo).length, Math.max(0, turns.length - 1));
    return {
      ...summaryOf(session, changes),
      clientName: clientName(session.client),
      turns: turns.slice(first, first + TURNS_SHOWN).map((turn) => outlineOf(turn, changes)),
      newer: first > 0 ? turns[Math.max(0, first - TURNS_SHOWN)]?.number : undefined,
      older: turns[first + TURNS_SHOWN]?.number,
      matchCount: matches.length,
      rewinds: rewindsOf(session),
      hasCheckpoints: session.scope !== null || changes.length > 0,
      filesVersion: versionOf([changes.at(-1)?.id, all.map(({ files, gap }) => [files, gap])]),
    };
  },
  'sessions.turn'({ id, turn }) {
    const session = requireSession(id);
    requireTurn(session, turn);
    const changes = tracedChanges(session).filter((change) => change.turn === turn);
    const detail = turnDetails(session, changes).find(({ number }) => number === turn) as SessionTurn;
    return { ...detail, files: filesOf(session, changes, turn) };
  },
  'sessions.turnOfCall': ({ id, call }) =>
    turnDetails(requireSession(id), []).find(({ calls }) => calls.some((each) => each.id === call))?.number,
  'sessions.files'({ id }) {
    const session = requireSession(id);
    return { files: filesOf(session, tracedChanges(session)), gaps: gapsOf(session) };
  },
  async 'sessions.diff'({ id, turn, path }) {
    const { sessionDiff } = await import('@/servers/coder/rewind/session-diff');
    const { files, notes } = await sessionDiff({ session: id, turn, files: [path] }, MAX_DIFF_LENGTH);
    // The page shows the gaps once, above the files.
    const gaps = gapsOf(requireSession(id));
    return { files: files.filter((file) => file.path === path), notes: notes.filter((note) => !gaps.includes(note)) };
  },
} satisfies Partial<Handlers<typeof sessionChannels>>;
