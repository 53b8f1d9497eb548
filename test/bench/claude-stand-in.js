import { appendFileSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { execute, scratchFolder } from './harness.js';

/**
 * Does what Claude Code does around a model: it writes a transcript, and runs the hooks that `settingsFile` has for each
 * event through a shell. Each method gives the time that those took. `wrapper` runs around the shell.
 */
export function claudeStandIn(settingsFile, { cwd, env }, wrapper = []) {
  const { hooks } = JSON.parse(readFileSync(settingsFile, 'utf8'));
  const [session_id, transcript_path] = [crypto.randomUUID(), join(scratchFolder(), 'transcript.jsonl')];
  const note = (entry) =>
    appendFileSync(
      transcript_path,
      `${JSON.stringify({ uuid: crypto.randomUUID(), timestamp: new Date(), ...entry })}\n`,
    );
  const say = (role, content) => note({ type: role, message: { role, content } });

  function fire(hook_event_name, fields = {}) {
    const groups = (hooks[hook_event_name] ?? []).filter(({ matcher }) =>
      new RegExp(matcher ?? '').test(fields.tool_name),
    );
    const input = JSON.stringify({ session_id, transcript_path, cwd, hook_event_name, ...fields });
    let ms = 0;
    for (const { command } of groups.flatMap((group) => group.hooks)) {
      // Entire waits up to three seconds for this line.
      note({ type: 'progress', data: { type: 'hook_progress', hookEvent: hook_event_name, command } });
      const startedAt = performance.now();
      execute([...wrapper, 'sh', '-c', command], { cwd, env, input });
      ms += performance.now() - startedAt;
    }
    return ms;
  }

  function runTool(tool_name, tool_input, work) {
    const use = { tool_name, tool_input, tool_use_id: crypto.randomUUID() };
    say('assistant', [{ type: 'tool_use', id: use.tool_use_id, name: tool_name, input: tool_input }]);
    const before = fire('PreToolUse', use);
    work();
    say('user', [{ type: 'tool_result', tool_use_id: use.tool_use_id, content: 'Done' }]);
    return { before, after: fire('PostToolUse', { ...use, tool_response: {} }) };
  }

  const append = (path) => appendFileSync(join(cwd, path), `# ${crypto.randomUUID()}\n`);
  writeFileSync(transcript_path, '');
  return {
    id: session_id,
    start: () => fire('SessionStart', { source: 'startup' }),
    prompt: (prompt = 'Add a comment') => (say('user', prompt), fire('UserPromptSubmit', { prompt })),
    edit: (path) => runTool('Edit', { file_path: join(cwd, path) }, () => append(path)),
    shell: (path, work = () => append(path)) => runTool('Bash', { command: `echo >> ${path}` }, work),
    stop: () => (
      say('assistant', [{ type: 'text', text: 'Done.' }]),
      fire('Stop', { last_assistant_message: 'Done.' })
    ),
    turn(path) {
      const [prompt, { before, after }] = [this.prompt(), this.edit(path)];
      return prompt + before + after + this.stop();
    },
  };
}
