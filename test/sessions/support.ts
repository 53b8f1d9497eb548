import { execSync } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { lstatSync, readdirSync, readFileSync, readlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { type Sandbox, sandbox, writeFiles } from '../support/sandbox';

export const numbered = (count: number) => Array.from({ length: count }, (_, index) => `line ${index + 1}\n`).join('');

export const read = (root: string, path: string) => readFileSync(join(root, path), 'utf8');

/** Every file and link under `root` with its mode and bytes, and every folder. */
export function treeOf(root: string, skipped = /(^|\/)\.git(\/|$)/) {
  const tree: Record<string, string> = {};
  function walk(folder: string) {
    for (const name of readdirSync(join(root, folder))) {
      const [path, location] = [folder + name, join(root, folder, name)];
      const stats = lstatSync(location);
      if (skipped.test(path)) continue;
      if (stats.isDirectory()) walk(`${path}/`);
      tree[path] = stats.isDirectory()
        ? 'folder'
        : stats.isSymbolicLink()
          ? `-> ${readlinkSync(location)}`
          : `${(stats.mode & 0o777).toString(8)} ${readFileSync(location, 'latin1')}`;
    }
  }
  walk('');
  return tree;
}

/** Stands in for Claude Code: it changes files itself, and runs the real hook with that client's payloads. */
export function scriptedAgent(box: Sandbox, cwd: string, conversation: string = randomUUID()) {
  async function hook(event: string, fields: object = {}) {
    const input = JSON.stringify({ session_id: conversation, cwd, ...fields });
    const { code, stdout, stderr } = await box.run(['deckhand', 'hook', 'claude-code', event], { cwd, input });
    expect({ code, stderr }).toEqual({ code: 0, stderr: '' });
    return stdout ? JSON.parse(stdout) : undefined;
  }

  /** Begins a tool, and gives the function that ends it. */
  async function begin(tool_name: string, tool_input: object) {
    const use = { tool_name, tool_input, tool_use_id: randomUUID() };
    await hook('before-tool', use);
    return (error?: string, fields = {}) => hook(error ? 'tool-failed' : 'after-tool', { ...use, error, ...fields });
  }

  return {
    conversation,
    hook,
    begin,
    start: async () => (await hook('session-start'))?.hookSpecificOutput.additionalContext as string,
    ask: (prompt: string) => hook('prompt', { prompt }),
    stop: (last_assistant_message = 'Done.') => hook('stop', { last_assistant_message }),
    end: () => hook('session-end'),
    async write(path: string, content: string | Buffer) {
      const end = await begin('Write', { file_path: join(cwd, path) });
      writeFiles(cwd, { [path]: content });
      await end();
    },
    async shell(command: string) {
      const end = await begin('Bash', { command });
      try {
        execSync(command, { cwd, env: box.env, stdio: 'pipe' });
      } catch (error: any) {
        return end(`Exit code ${error.status}\n${error.stdout}${error.stderr}`);
      }
      await end();
    },
  };
}

export function commandsOf(box: Sandbox) {
  async function json(...words: string[]) {
    return JSON.parse((await box.run(['deckhand', ...words, '--json'])).stdout);
  }
  return {
    json,
    list: async () => (await json('sessions', 'list')).sessions,
    show: async (id: string) => (await json('sessions', 'show', id)).session,
    rewind: (id: string, ...options: string[]) => json('rewind', id, '--yes', ...options),
  };
}

/** An added workspace, and an agent in it. */
export async function workspace(files: Record<string, string | Buffer>, { isRepository = true, access = 'ask' } = {}) {
  const box = sandbox();
  const root = isRepository ? box.repository(files) : writeFiles(join(box.folder, 'plain folder'), files);
  await box.run(['deckhand', 'workspace', 'add', root, '--access', access]);
  const agent = scriptedAgent(box, root);
  return { box, root, agent, id: agent.conversation, ...commandsOf(box) };
}

export const actionsOf = ({ files }: any) => Object.fromEntries(files.map(({ path, action }: any) => [path, action]));
