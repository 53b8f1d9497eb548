import { HOOK_TIMEOUT_SECONDS } from '../common/hooks-description';
import type { Launch } from '../common/launch';

/** A longer wait before a retry means a usage limit rather than a hiccup. */
const LONG_RETRY_MS = 60_000;

/** opencode has no command hooks. This plugin only forwards, so that an update of Deckhand seldom changes it. */
export const pluginSource = (launch: Launch, flags: string[], tools: string[]): string => `\
import { execFile } from 'node:child_process';

const { command, args, env } = ${JSON.stringify(launch)};
const FLAGS = ${JSON.stringify(flags)};
const TOOLS = ${JSON.stringify(tools)};

export const Deckhand = async ({ client, directory }) => {
  // With a copy in the project and another in the user's folder, the first does the work.
  const served = (globalThis[Symbol.for('deckhand')] ??= new Set());
  if (served.has(directory)) return {};
  served.add(directory);

  const [parents, briefings, errors, working] = [new Map(), new Map(), new Map(), new Set()];
  const rootOf = (id) => (parents.get(id) ? rootOf(parents.get(id)) : id);
  let queue = Promise.resolve();

  // One at a time, so that they arrive in order. None fails: opencode would take that for a refusal.
  function send(event, id, fields) {
    const run = (done) => {
      const options = { env: { ...process.env, ...env }, timeout: ${HOOK_TIMEOUT_SECONDS * 1000}, windowsHide: true };
      const input = { ...fields, session_id: rootOf(id), agent_id: parents.get(id) && id, cwd: directory };
      const child = execFile(command, [...args, event, ...FLAGS], options, (_, answer) => done(answer));
      child.stdin.on('error', () => {}).end(JSON.stringify(input));
    };
    return (queue = queue.then(() => new Promise(run)).catch(() => {}));
  }
  const sendTool = (event, id, { tool, callID }, input, fields) =>
    TOOLS.includes(tool) && send(event, id, { tool_name: tool, tool_use_id: callID, tool_input: input, ...fields });

  const hooks = {
    async 'chat.message'({ sessionID: id }, { parts }) {
      if (!parents.has(id)) parents.set(id, (await client.session.get({ path: { id } })).data?.parentID);
      if (parents.get(id)) return;
      working.add(id);
      errors.delete(id);
      if (!briefings.has(id)) briefings.set(id, await send('session-start', id));
      const typed = parts.filter(({ type, synthetic }) => type === 'text' && !synthetic).map(({ text }) => text);
      await (typed.length > 0 && send('prompt', id, { prompt: typed.join('\\n') }));
    },
    'experimental.chat.system.transform'({ sessionID: id }, { system }) {
      if (!briefings.get(id) || system[0].startsWith('You are a title generator')) return;
      system.push([system.pop(), JSON.parse(briefings.get(id)).briefing].join('\\n\\n'));
    },
    'tool.execute.before': (call, { args: input }) => sendTool('before-tool', call.sessionID, call, input),
    'tool.execute.after': (call, { output, metadata }) =>
      sendTool('after-tool', call.sessionID, call, call.args, { output, exit: metadata?.exit }),
    event({ event: { type, properties } }) {
      const { sessionID: id, info, part, status, error, todos } = properties;
      if (type === 'session.created') parents.set(info.id, info.parentID);
      // It may go on after an error, and it reports an interruption when it is already idle.
      if (status?.type === 'busy') errors.delete(id);
      if (type === 'session.error' && working.has(id)) errors.set(id, error);
      else if (type === 'session.error' && briefings.has(id)) send('stop', id, { error });
      if (type === 'session.idle' && working.delete(id)) send('stop', id, { error: errors.get(id) });
      if (status?.next > Date.now() + ${LONG_RETRY_MS}) send('question', id, { retry: status });
      if (/^(permission|question)\\.asked$/.test(type)) send('question', id, properties);
      if (/^(permission|question)\\.re(plied|jected)$/.test(type)) send('progress', id);
      if (type === 'todo.updated') send('progress', id, { todos });
      if (part?.type === 'text' && part.time?.end && part.text && working.has(part.sessionID))
        send('progress', part.sessionID, { words: part.text });
      if (part?.state?.status === 'error')
        sendTool('tool-failed', part.sessionID, part, part.state.input, { error: part.state.error });
    },
    async dispose() {
      served.delete(directory);
      for (const id of briefings.keys()) send('session-end', id);
      await queue;
    },
  };
  const quietly = (hook) => (...given) => (async () => void (await hook(...given)))().catch(() => {});
  return Object.fromEntries(Object.entries(hooks).map(([name, hook]) => [name, quietly(hook)]));
};
`;
