import { DeckhandError, describeError } from '@shared/errors';
import { MASK, maskSecrets } from '@shared/mask-secrets';
import type { Effect, Intent, Tool, ToolContext, ToolResult } from './tool';

interface Call {
  tool: Tool;
  effect: Effect;
  context: ToolContext;
}

/** What a tool and the last pass over its answer tell each other, in a call whose answer is masked. */
export interface Masking {
  /** Whether a person may be asked to let this caller see a secret. */
  mayAsk: boolean;
  /** Fields that quote files which the tool has masked whole. Judged as pieces, they would differ from the file. */
  quotedFields: Set<string>;
  /** Whether a file that the tool looked at has secrets. */
  found: boolean;
}

// A symbol survives spreading, so a wrapped context still has it.
const CALL = Symbol('call');
type CallContext = ToolContext & { [CALL]?: { tool: string; masking?: Masking } };

/** The first two describe Deckhand's own tools. Memory masks for itself at every level, and needs no workspace. */
const EXACT_TOOLS = new Set(['discover_tools', 'get_tool_details', 'memory_get', 'memory_history', 'memory_save']);
/** Names that the agent must be able to pass back. */
const EXACT_FIELD = /(?:^|_)(?:paths?|files?|name|id|root|hash|ref)$/;
/** A page of it may have been masked by the call that ran the command. */
const OUTPUT_FIELD = /^std(?:out|err)$/;

const NOTE = `${MASK} stands for a secret.`;
const HOW_TO_ASK = 'If you need one in a file, call read_files with reveal_secrets: true, which asks the user.';

export const toolOf = (context: CallContext): string | undefined => context[CALL]?.tool;

/**
 * Undefined if this call shows secrets as they are. Otherwise a tool that quotes part of a file must mask the whole file
 * first, and may name the fields in which it does.
 */
export function maskingOf(context: CallContext, ...quotedFields: string[]): Masking | undefined {
  const masking = context[CALL]?.masking;
  for (const field of quotedFields) masking?.quotedFields.add(field);
  return masking;
}

function maskAnswer<Answer extends object>(answer: Answer, masking: Masking): Answer {
  let hasMasks = false;
  function visit(value: unknown, field: string): unknown {
    if (typeof value === 'string') {
      hasMasks ||= (masking.found || OUTPUT_FIELD.test(field)) && value.includes(MASK);
      if (masking.quotedFields.has(field) || EXACT_FIELD.test(field)) return value;
      const { text, count } = maskSecrets(value);
      hasMasks ||= count > 0;
      return text;
    }
    if (Array.isArray(value)) return value.map((item) => visit(item, field));
    if (typeof value !== 'object' || value === null || 'toJSON' in value) return value;
    const copy: Record<string, unknown> = { ...value };
    for (const name of Object.keys(copy)) copy[name] = visit(copy[name], name);
    return copy;
  }
  const masked = visit(answer, '') as Answer;
  return hasMasks ? { ...masked, secrets_masked: masking.mayAsk ? `${NOTE} ${HOW_TO_ASK}` : NOTE } : masked;
}

async function maskingFor({ tool, effect, context }: Call): Promise<Masking | undefined> {
  // What a delegate passes on has been through here already.
  if (effect === 'delegate' || EXACT_TOOLS.has(tool.name)) return undefined;
  const mayAsk = !context.session.alwaysMasked;
  const isShown = effect === 'reveal' || (await context.workspace().catch(() => undefined))?.access === 'full';
  return mayAsk && isShown ? undefined : { mayAsk, quotedFields: new Set(), found: false };
}

function maskedError(error: unknown, masking: Masking | undefined): unknown {
  const info = describeError(error);
  // The log keeps the stack of a failure that nobody foresaw.
  const isKept = !masking || (info.code === 'internal_error' && maskSecrets(info.message).count === 0);
  return isKept ? error : DeckhandError.from(maskAnswer(info, masking));
}

/** The intent itself stays exact, for the person who is asked. A failure to find it goes to the agent, and may quote a file. */
export async function intentOf(tool: Tool, input: Record<string, unknown>, context: ToolContext): Promise<Intent> {
  try {
    return (await tool.intent?.(input, context)) ?? { effect: tool.effect };
  } catch (error) {
    throw maskedError(error, await maskingFor({ tool, effect: 'read', context }));
  }
}

/** Every answer and error of a tool passes here on its way to the agent. */
export async function withSecretsMasked(call: Call, run: () => ToolResult | Promise<ToolResult>): Promise<ToolResult> {
  const masking = await maskingFor(call);
  (call.context as CallContext)[CALL] = { tool: call.tool.name, masking };
  if (!masking) return run();
  try {
    return maskAnswer(await run(), masking);
  } catch (error) {
    throw maskedError(error, masking);
  }
}
