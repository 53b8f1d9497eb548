import type { Effect, Tool, ToolContext, ToolResult } from './tool';

interface Call {
  tool: Tool;
  effect: Effect;
  context: ToolContext;
}

/** Every answer and error of a tool passes here on its way to the agent. */
export async function withSecretsMasked(_call: Call, run: () => ToolResult | Promise<ToolResult>): Promise<ToolResult> {
  return run();
}
