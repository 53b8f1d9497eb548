import type { Handlers } from '@shared/contract/channel';
import type { questionChannels } from '@shared/contract/docs';
import type { Fleet } from '../servers/fleet';

export function questionHandlers(fleet: Fleet): Handlers<typeof questionChannels> {
  async function invoke(root: string, tool_name: string, input: object): Promise<void> {
    await (await fleet.of(root)).callTool('invoke_tool', { tool_name, arguments: input });
  }
  return {
    'questions.ask': ({ root, ...question }) => invoke(root, 'qa_stream_start', { ...question, wait: false }),
    'questions.cancel': ({ root, sessionId }) => invoke(root, 'qa_stream_cancel', { sessionId }),
  };
}
