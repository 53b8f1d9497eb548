import { maskSecrets } from '@shared/mask-secrets';
import type { PlanStep, SessionCall, SessionFile, SessionState, SessionTurn } from '@shared/sessions';
import { changedFiles, namedFiles } from '@/history/sessions/files';
import { turnDetails } from '@/history/sessions/queries';
import { tracedChanges } from '@/history/sessions/rewinds';
import { lastTurn, type SessionRow } from '@/history/sessions/rows';
import { bothEnds, excerpt } from '@/platform/text/excerpt';
import { condense } from './requests';

const LISTED_FILES = 30;
const COMMAND_LENGTH = 400;
const OUTPUT_LENGTH = 600;
const WORDS_LENGTH = 1000;

/** These say "nothing found" with an exit code. */
const LOOK_UP = /^\s*(e?grep|rg|ls|find|cat|diff|which|test|\[|git (grep|diff))\s[^;&]*$/;

/** Where a session stands, worked out from its record with no model. */
export interface Account {
  session_id: string;
  client: string;
  state: SessionState;
  /** Whether it is in the middle of a turn, and so may be changing files now. */
  is_live: boolean;
  reason?: string | undefined;
  active_at: string;
  git_branch?: string | undefined;
  requests: string[];
  constraints?: string[] | undefined;
  changed_files: string[];
  changed_count: number;
  last_failing_command?: { command: string; exit_code?: number | undefined; output?: string | undefined } | undefined;
  unfinished_command?: string | undefined;
  plan?: PlanStep[] | undefined;
  last_words?: string | undefined;
  /** Why the list of files may be incomplete. */
  gap?: string | undefined;
}

const commandOf = ({ command, tool, gist }: SessionCall): string =>
  excerpt(command ?? `${tool} ${gist}`.trim(), COMMAND_LENGTH);

/** One that has passed since does not count. */
function lastFailing(calls: SessionCall[]): SessionCall | undefined {
  const commands = calls.filter(({ command, exit_code }) => (command ?? exit_code) !== null);
  const passedAt = new Map(
    calls.filter(({ outcome }) => outcome === 'succeeded').map((call) => [commandOf(call), call.id]),
  );
  return commands.findLast(
    (call) =>
      call.outcome === 'failed' && !LOOK_UP.test(call.command ?? '') && (passedAt.get(commandOf(call)) ?? 0) < call.id,
  );
}

function describeFile({ path, change, doubt, rewound }: SessionFile): string {
  const remark = rewound ? ' (since rewound by the user)' : doubt ? ' (perhaps by someone else)' : '';
  return `${change}: ${maskSecrets(path).text}${remark}`;
}

const hasStepsLeft = ({ plan }: SessionTurn): boolean => plan.some(({ status }) => status !== 'done');

/** `hasWork` says whether the session did or left anything after the time `since`. */
export function accountOf(session: SessionRow, since = ''): { account: Account; hasWork: boolean } {
  const changes = tracedChanges(session);
  const turns = turnDetails(session, changes);
  const [last, calls] = [turns.at(-1), turns.flatMap((turn) => turn.calls)];
  const files = [...changedFiles(changes), ...namedFiles(session)].sort(
    (a, b) => Number(!!a.doubt) - Number(!!b.doubt),
  );
  const failing = lastFailing(calls);
  const unfinished = last?.calls.findLast(({ command, outcome }) => command && /running|interrupted/.test(outcome));
  const planned = turns.findLast(({ plan }) => plan.length > 0);
  const words = turns.findLast(({ last_words }) => last_words)?.last_words;
  const { requests, constraints } = condense(turns.flatMap(({ request }) => request ?? []));

  const sinceMs = since ? Date.parse(since) : 0;
  const isBlind = (turn: SessionTurn): boolean =>
    turn.gap !== null && turn.calls.some((call) => call.source === 'client' && call.at > since);
  const hasWork =
    changedFiles(changes.filter(({ seenMs, doubt, isRewound }) => seenMs > sinceMs && !doubt && !isRewound)).length >
      0 ||
    turns.some(isBlind) ||
    [failing, unfinished].some((call) => call && call.at > since) ||
    (planned !== undefined && planned.started_at > since && hasStepsLeft(planned)) ||
    (last !== undefined &&
      last.started_at > since &&
      (last.failure !== null || last.files.some(({ doubt, rewound }) => doubt && !rewound)));
  const account = {
    session_id: session.id,
    client: session.client,
    state: session.state,
    is_live: last?.ended_at === null,
    reason: session.reason ?? undefined,
    active_at: session.active_at,
    git_branch: lastTurn(session)?.git_branch ?? undefined,
    requests,
    constraints: constraints.length > 0 ? constraints : undefined,
    changed_files: files.slice(0, LISTED_FILES).map(describeFile),
    changed_count: files.length,
    last_failing_command: failing && {
      command: commandOf(failing),
      exit_code: failing.exit_code ?? undefined,
      output: failing.output?.slice(-OUTPUT_LENGTH),
    },
    unfinished_command: unfinished && commandOf(unfinished),
    plan: planned && hasStepsLeft(planned) ? planned.plan : undefined,
    last_words: words ? bothEnds(words, WORDS_LENGTH) : undefined,
    gap: turns.findLast(({ gap }) => gap)?.gap ?? undefined,
  };
  return { account, hasWork };
}
