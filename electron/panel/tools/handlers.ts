import type { Handlers } from '@shared/contract/channel';
import type { toolChannels, ToolRun } from '@shared/contract/tools';
import { DeckhandError, messageOf } from '@shared/errors';
import { SHORTFALL_KEY } from '@shared/shortfall';
import type { Fleet } from '../servers/fleet';

/** Tools end their own waits; this only bounds one that never would. */
const TIMEOUT_MS = 60 * 60_000;

export function toolHandlers(fleet: Fleet): Handlers<typeof toolChannels> {
  const running = new Set<{ root: string; name: string; cancellation: AbortController }>();
  return {
    async 'tools.run'({ root, name, input }) {
      const run = { root, name, cancellation: new AbortController() };
      const { signal } = run.cancellation;
      running.add(run);
      try {
        const client = await (await fleet.of(root)).stdio.ready();
        const startedAt = performance.now();
        const call = { name, arguments: input, _meta: { [SHORTFALL_KEY]: true } };
        const { content, _meta: meta } = await client.callTool(call, undefined, {
          signal,
          timeout: TIMEOUT_MS,
        });
        const [{ text }, ...images] = content as [{ text: string }, ...ToolRun['images']];
        const shortfall = meta?.[SHORTFALL_KEY] as ToolRun['shortfall'];
        return { answer: JSON.parse(text), shortfall, images, durationMs: performance.now() - startedAt };
      } catch (error) {
        if (error instanceof DeckhandError) throw error;
        if (signal.aborted)
          throw new DeckhandError('cancelled', 'The call was cancelled.', 'Run it again if you need it.');
        throw new DeckhandError(
          'SERVER_STOPPED',
          `The server gave no answer: ${messageOf(error)}`,
          'Read its log in Servers.',
        );
      } finally {
        running.delete(run);
      }
    },
    'tools.cancel'({ root, name }) {
      for (const run of running) if (run.root === root && run.name === name) run.cancellation.abort();
    },
  };
}
