import type { Tool } from '../../host/tool';

/** Which of the router's tools an agent should call `tool` with. */
export function invokerOf({ effect, readOnlyUse }: Tool): string {
  if (effect === 'read' || effect === 'reveal') return 'invoke_read_tool';
  return readOnlyUse ? `invoke_read_tool for ${readOnlyUse}, else invoke_tool` : 'invoke_tool';
}
