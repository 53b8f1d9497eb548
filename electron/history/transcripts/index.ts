import type { Transcript, TurnDetails } from '@shared/session-events';
import { readClaudeCode } from './claude-code';
import { readCodex } from './codex';
import { readCopilot } from './copilot';
import { readCursor } from './cursor';
import { readEntries } from './entries';
import type { Fields } from './fields';
import { readGeminiCli } from './gemini-cli';
import { Turn } from './turn';

const READERS: Record<Transcript['format'], (entries: Fields[], turn: Turn, path: string) => void> = {
  'claude-code': readClaudeCode,
  codex: readCodex,
  'gemini-cli': readGeminiCli,
  copilot: readCopilot,
  cursor: readCursor,
};

function follow({ format, path }: Transcript, offset: number): Turn {
  const turn = new Turn();
  try {
    READERS[format](readEntries(path, offset), turn, path);
    return turn;
  } catch {
    // What it had found so far might be of an earlier turn.
    return new Turn();
  }
}

/** What the transcript says from byte `offset` on, which is where it ended when the turn began. Never throws. */
export function readTurn(transcript: Transcript, offset: number): TurnDetails {
  const turn = follow(transcript, offset);
  const details = turn.details();
  // The steps that it changed may be those of an earlier turn.
  if (offset > 0 && details.plan && !turn.knowsWholePlan) details.plan = follow(transcript, 0).steps();
  return details;
}
