import type { ToolOutcome, ToolUse } from '@shared/session-events';
import { fieldsOf } from '@/history/transcripts/fields';
import { INTERRUPTED } from '@/history/transcripts/turn';
import {
  afterTool,
  anyOf,
  appliesPatchIn,
  beforeTool,
  exactly,
  permissionQuestion,
  planned,
  question,
  runsCommand,
  type Tools,
  toolUse,
  USUAL_READERS,
} from '../common/happenings';
import { commandHandler, type HooksDescription, type Payload, textOf, USUAL_EVENTS } from '../common/hooks-description';

const TOOLS: Tools = { Bash: runsCommand, apply_patch: appliesPatchIn('command') };
const ASKING_TOOL = 'request_user_input';

/** The most that it allows a hook at an interruption or at the end. */
const SHORT_SECONDS = 3;

/** Of a command it gives the output alone; the transcript has the exit code. */
function outcome({ tool_response }: Payload, { tool }: ToolUse): ToolOutcome {
  const output = textOf(tool_response);
  if (tool === 'Bash') return { output };
  return /^Exit code: [1-9]/.test(output ?? '') ? { failed: true, output } : { failed: false };
}

export const codexHooks: HooksDescription = {
  file: { format: 'json', grouped: true, handler: commandHandler },
  events: {
    ...USUAL_EVENTS,
    // Codex skips a hook whose line has changed until it is approved again. Only exit code 2 blocks these two.
    'session-start': { ...USUAL_EVENTS['session-start'], isUnguarded: true },
    stop: { ...USUAL_EVENTS.stop, isUnguarded: true },
    'before-tool': { name: 'PreToolUse', matcher: exactly(anyOf(TOOLS, ASKING_TOOL)) },
    'after-tool': { name: 'PostToolUse', matcher: exactly(anyOf(TOOLS, ASKING_TOOL, 'update_plan')) },
    question: { name: 'PermissionRequest' },
    'stop-failed': { name: 'Interrupt', timeoutSeconds: SHORT_SECONDS },
    'session-end': { name: 'SessionEnd', timeoutSeconds: SHORT_SECONDS },
  },
  readers: {
    ...USUAL_READERS,
    'before-tool': (payload) =>
      payload.tool_name === ASKING_TOOL
        ? question(fieldsOf(payload.tool_input).questions, undefined)
        : beforeTool(toolUse(TOOLS, payload)),
    'after-tool'(payload) {
      if (payload.tool_name === 'update_plan') return planned(fieldsOf(payload.tool_input).plan, 'step');
      if (payload.tool_name === ASKING_TOOL) return { kind: 'progress' };
      return afterTool(toolUse(TOOLS, payload), (use) => outcome(payload, use));
    },
    question: (payload) => permissionQuestion(payload, toolUse(TOOLS, payload)),
    'stop-failed': () => ({ kind: 'stop', failure: INTERRUPTED }),
  },
  transcriptFormat: 'codex',
};
