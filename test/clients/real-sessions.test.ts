import { expect, test } from 'vitest';
import { onLinux } from '../support/systems';
import { handOver, SUCCESSOR } from './session-story';

// real-sessions.slow.ts has every client, and every way to be cut off.
test.runIf(onLinux)(
  'the real Claude Code is killed in a command, the real Gemini CLI is told of its work, and a rewind takes it back',
  { timeout: 120_000 },
  async (context) => {
    expect(await handOver(context, 'claude-code', 'a kill in a command', 'gemini-cli')).toMatchObject(SUCCESSOR);
  },
);
