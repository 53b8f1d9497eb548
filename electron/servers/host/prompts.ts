import { describeError } from '@shared/errors';
import { INTERNAL_ERROR, INVALID_PARAMS, protocolError } from './protocol-error';
import type { Caller } from './tool';

export interface Prompt {
  name: string;
  title: string;
  description: string;
  /** All optional. */
  arguments: { name: string; description: string }[];
  /** The message that the client sends to its model. */
  write(values: Record<string, string | undefined>, caller: Caller, signal: AbortSignal): Promise<string>;
}

export function listPrompts(prompts: Prompt[]) {
  return { prompts: prompts.map(({ write: _write, ...listed }) => listed) };
}

export async function getPrompt(
  prompts: Prompt[],
  request: { name: string; arguments?: Record<string, string> },
  caller: Caller,
  signal: AbortSignal,
) {
  const prompt = prompts.find(({ name }) => name === request.name);
  if (!prompt) {
    throw protocolError(INVALID_PARAMS, {
      code: 'MCP_PROMPT_NOT_FOUND',
      message: `There is no prompt ${request.name}.`,
      action: `Use one of: ${prompts.map(({ name }) => name).join(', ')}.`,
    });
  }
  const text = await prompt.write(request.arguments ?? {}, caller, signal).catch((error: unknown) => {
    const info = describeError(error);
    throw protocolError(info.code === 'MCP_PROMPT_INVALID_INPUT' ? INVALID_PARAMS : INTERNAL_ERROR, info);
  });
  return { description: prompt.description, messages: [{ role: 'user', content: { type: 'text', text } }] };
}
