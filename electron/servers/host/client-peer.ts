import { isAbsolute } from 'node:path';
import {
  CreateMessageResultWithToolsSchema,
  ElicitResultSchema,
  RootsListChangedNotificationSchema,
} from '@modelcontextprotocol/sdk/types.js';
import * as z from 'zod';
import type { Sampler } from '@/models/language/types';
import { pathOfFileUrl } from '@/platform/files/paths';
import { timeoutOf, withDeadline, within } from '@/platform/processes/deadline';
import type { ProtocolServer } from './protocol-server';
import type { ClientPeer } from './session';

const ROOTS_WAIT_MS = 3000;
const SAMPLING_SECONDS = 300;
/** The longest delay that a timer takes. A request ends by its signal. */
const NEVER_MS = 2 ** 31 - 1;

export function clientPeer(server: ProtocolServer): ClientPeer {
  // Over HTTP, a request to the client travels on the stream of an open request, as the client may hold no other.
  const options = (signal?: AbortSignal) => ({ timeout: NEVER_MS, signal, relatedRequestId: server.openRequest() });
  let roots: Promise<string[]> | undefined;
  server.setNotificationHandler(RootsListChangedNotificationSchema, () => void (roots = undefined));

  function listRoots(): Promise<string[]> {
    if (!server.client?.capabilities.roots) return Promise.resolve([]);
    // The SDK's schema refuses the whole list for one entry that is no file URL, and Cursor sends plain paths.
    const schema = z.object({ roots: z.array(z.object({ uri: z.string() })) });
    const answer = server.request({ method: 'roots/list' }, schema, options()).then(
      (listed) => listed.roots.flatMap(({ uri }) => (isAbsolute(uri) ? uri : (pathOfFileUrl(uri) ?? []))),
      // Some clients declare roots and then fail the request.
      () => [],
    );
    const early = within(ROOTS_WAIT_MS, answer).then((listed) => listed ?? []);
    // An editor that is still starting answers late, and its later calls must not go to the default workspace.
    void answer.then(() => {
      if (roots === early) roots = answer;
    });
    return early;
  }

  const choose: ClientPeer['choose'] = async (message, labels, signal) => {
    if (!server.client?.capabilities.elicitation?.form) return undefined;
    const choices = Object.keys(labels) as (keyof typeof labels)[];
    // Required and with no default, so a client that accepts forms unseen has still chosen nothing.
    const decision = {
      type: 'string' as const,
      title: 'Decision',
      enum: choices,
      enumNames: Object.values<string>(labels),
    };
    const requestedSchema = { type: 'object' as const, properties: { decision }, required: ['decision'] };
    try {
      const params = { mode: 'form' as const, message, requestedSchema };
      const { action, content } = await server.request(
        { method: 'elicitation/create', params },
        ElicitResultSchema,
        options(signal),
      );
      // A form that comes back filled in with none of the choices was not put to anyone.
      return action === 'accept' && content ? choices.find((choice) => choice === content.decision) : 'declined';
    } catch {
      signal.throwIfAborted();
      return undefined;
    }
  };

  const sample: Sampler = async (params, signal = new AbortController().signal) => {
    // Unlike the schema of `createMessage`, this one takes a list of blocks, which any reply may be.
    const schema = CreateMessageResultWithToolsSchema;
    // The request gets a signal of its own, since the SDK would cancel it even after it has been answered.
    const deadline = { seconds: SAMPLING_SECONDS, signal, late: timeoutOf("The client's model", 'Try again.') };
    const { content, stopReason } = await withDeadline(deadline, (ending) =>
      server.request({ method: 'sampling/createMessage', params }, schema, options(ending)),
    );
    const texts = [content].flat().map((block) => (block.type === 'text' ? block.text : ''));
    return { text: texts.join(''), stopReason };
  };

  return {
    choose,
    sampler: () => (server.client?.capabilities.sampling ? sample : undefined),
    name: () => server.client?.clientInfo.name.slice(0, 64) ?? 'unknown',
    roots: () => (roots ??= listRoots()),
  };
}
