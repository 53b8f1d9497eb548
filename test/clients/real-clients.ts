import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { appendFileSync, existsSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import type { TestContext } from 'vitest';
import { type Sandbox, writeFiles } from '../support/sandbox';
import { needClient, needNoNetwork } from '../support/system-parts';
import { read } from './support';

const MOCK = 'http://127.0.0.1:8123';
const target = `${process.platform}-${process.arch}`;

type Call = [tool: string, input: object];

interface Recipe {
  program: string;
  /** Trust and model settings, which belong in test homes only. */
  files(root: string): Record<string, string>;
  env: Record<string, string>;
  prompt: string[];
  /** Arguments that stand in for a user who allows the call when the client asks. */
  allow: string[];
}

/** How to make each real client send one prompt to the mock model, with no account. */
export const RECIPES: Record<string, Recipe> = {
  'claude-code': {
    program: `@anthropic-ai/claude-code-${target}/claude`,
    files: (root) => ({
      '.claude.json': JSON.stringify({ projects: { [root]: { hasTrustDialogAccepted: true } } }, null, 2),
    }),
    env: {
      ANTHROPIC_BASE_URL: MOCK,
      ANTHROPIC_API_KEY: 'dummy',
      CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1',
      CLAUDE_CODE_MCP_STARTUP_WAIT_MS: '30000',
    },
    prompt: ['-p', 'hi'],
    allow: ['--allowedTools', 'mcp__deckhand'],
  },
  codex: {
    program: '@openai/codex/bin/codex.js',
    // On a busy machine, its first request would not wait for the server to start.
    files: () => ({
      '.codex/config.toml': `mcp_optional_startup_grace_ms = 30000\nmodel = "mock"\nmodel_provider = "mock"\n\n[model_providers.mock]\nname = "mock"\nbase_url = "${MOCK}/v1"\nwire_api = "responses"\n`,
    }),
    env: {},
    prompt: ['exec', 'hi'],
    allow: ['-c', 'mcp_servers.deckhand.default_tools_approval_mode="approve"'],
  },
  'gemini-cli': {
    program: '@google/gemini-cli/bundle/gemini.js',
    files: () => ({
      '.gemini/settings.json': JSON.stringify({ security: { auth: { selectedType: 'gemini-api-key' } } }, null, 2),
    }),
    env: { GEMINI_CLI_TRUST_WORKSPACE: 'true', GOOGLE_GEMINI_BASE_URL: MOCK, GEMINI_API_KEY: 'dummy' },
    prompt: ['-m', 'gemini-2.5-flash', '--allowed-mcp-server-names', 'deckhand', '-p', 'hi'],
    allow: ['--yolo'],
  },
  'copilot-cli': {
    program: `@github/copilot-${target}/copilot`,
    files: () => ({}),
    env: { COPILOT_OFFLINE: 'true', COPILOT_PROVIDER_BASE_URL: `${MOCK}/v1`, COPILOT_MODEL: 'mock' },
    prompt: ['-p', 'hi'],
    allow: ['--allow-tool', 'deckhand'],
  },
  opencode: {
    program: `opencode-${target}/bin/opencode`,
    files: () => ({
      '.config/opencode/opencode.json': JSON.stringify({
        provider: { mock: { npm: '@ai-sdk/openai-compatible', options: { baseURL: `${MOCK}/v1` }, models: { m: {} } } },
      }),
    }),
    env: { OPENCODE_DISABLE_MODELS_FETCH: '1' },
    prompt: ['run', '--title', 'test', '-m', 'mock/m', 'hi'],
    allow: [],
  },
};

/** One of our own copies of a real client, in `root`, with a scratch home, few variables and only loopback. */
export function realClient(context: TestContext, box: Sandbox, id: string, root: string) {
  const recipe = RECIPES[id];
  const program = needClient(context, recipe.program);
  const client = program.endsWith('.js') ? [process.execPath, program] : [program];
  const [offline, ...offlineArguments] = needNoNetwork(context);
  const env = { HOME: box.home, PATH: '/usr/bin:/bin', ...recipe.env };
  writeFiles(box.home, recipe.files(root));

  /**
   * The bodies of the model requests that one prompt causes. `wrapper` runs around the client, in its namespace.
   * The model makes `calls`, one after another.
   */
  async function prompt({ wrapper = [] as string[], variables = {}, calls = [] as Call[], allowed = false } = {}) {
    const log = join(box.folder, `${id}-requests.jsonl`);
    rmSync(log, { force: true });
    const mock = [process.execPath, join(import.meta.dirname, 'mock-model.js'), log, JSON.stringify(calls)];
    const words = [
      ...offlineArguments,
      ...mock,
      ...wrapper,
      ...client,
      ...recipe.prompt,
      ...(allowed ? recipe.allow : []),
    ];
    const output = await new Promise((resolve) => {
      const options = { cwd: root, env: { ...env, ...variables }, signal: context.signal };
      execFile(offline, words, options, (_, stdout, stderr) => resolve(stdout + stderr)).stdin!.end();
    });
    if (!existsSync(log)) throw new Error(`${id} sent no model request: ${output}`);
    return read(log).trim().split('\n');
  }

  /** Does what a Codex user does in `/hooks`. */
  async function approveCodexHooks() {
    const server = spawn(offline, [...offlineArguments, ...client, 'app-server'], { cwd: root, env });
    const send = (message: object) => server.stdin.write(`${JSON.stringify(message)}\n`);
    send({ id: 1, method: 'initialize', params: { clientInfo: { name: 'test', version: '1' } } });
    for await (const line of createInterface(server.stdout)) {
      const { id: answered, result } = JSON.parse(line);
      if (answered === 1)
        [{ method: 'initialized' }, { id: 2, method: 'hooks/list', params: { cwds: [root] } }].forEach(send);
      if (answered !== 2) continue;
      for (const { key, currentHash } of result.data[0].hooks) {
        const approval = `\n[hooks.state.${JSON.stringify(key)}]\ntrusted_hash = "${currentHash}"\n`;
        appendFileSync(join(box.home, '.codex/config.toml'), approval);
      }
      break;
    }
    server.stdin.end();
    await once(server, 'exit');
  }

  return { prompt, approveCodexHooks };
}
