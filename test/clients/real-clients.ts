import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { appendFileSync, existsSync, rmSync } from 'node:fs';
import { machine } from 'node:os';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { setTimeout as sleep } from 'node:timers/promises';
import { stripVTControlCharacters } from 'node:util';
import type { TestContext } from 'vitest';
import type { PlanStep } from '@shared/sessions';
import { type Sandbox, writeFiles } from '../support/sandbox';
import { needClient, needNoNetwork, needProgram } from '../support/system-parts';
import { type Call, OWN_TOOLS } from './own-tools';
import { read } from './support';

const MOCK = 'http://127.0.0.1:8123';
const GEMINI = ['-m', 'gemini-2.5-flash', '--allowed-mcp-server-names', 'deckhand'];
const target = `${process.platform}-${process.arch}`;

/** One thing that the model does, after it has said `say`. Words alone end the turn. Paths are from the root. */
export interface Step {
  say?: string;
  shell?: string;
  /** With `shell`: the client is killed when the command has done its work, but before it exits. */
  killed?: boolean;
  write?: [path: string, content: string];
  edit?: [path: string, line: string, replacement: string];
  plan?: PlanStep[];
  deckhand?: Call;
  /** Any other tool of the client's. */
  own?: Call;
  /** In place of a reply: a SIGKILL, the 429 of a usage limit, or one 429 that passes. */
  fault?: 'kill' | 'limit' | 'busy';
}

interface Recipe {
  program: string;
  /** Trust and model settings, which belong in test homes only. */
  files(root: string): Record<string, string>;
  env: Record<string, string>;
  /** What comes before the prompt. */
  prompt: string[];
  /** The same, to go on with the latest session. */
  resume: string[];
  /** The same, to stay open in a terminal. */
  interactive: string[];
  /** Arguments that stand in for a user who allows the call when the client asks. */
  allow: string[];
  /** Arguments that offer and allow the client's own tools too. */
  allowOwn: string[];
}

/** How to make each real client send one prompt to the mock model, with no account. */
export const RECIPES: Record<string, Recipe> = {
  'claude-code': {
    program: `@anthropic-ai/claude-code-${target}/claude`,
    files: (root) => ({
      '.claude.json': JSON.stringify(
        {
          hasCompletedOnboarding: true,
          customApiKeyResponses: { approved: ['dummy'] },
          projects: { [root]: { hasTrustDialogAccepted: true } },
        },
        null,
        2,
      ),
    }),
    env: {
      ANTHROPIC_BASE_URL: MOCK,
      ANTHROPIC_API_KEY: 'dummy',
      CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1',
      CLAUDE_CODE_MCP_STARTUP_WAIT_MS: '30000',
      CLAUDE_CODE_ENABLE_TODO_TOOLS: '1',
    },
    prompt: ['-p'],
    resume: ['--continue', '-p'],
    interactive: [],
    allow: ['--allowedTools', 'mcp__deckhand'],
    allowOwn: ['--permission-mode', 'default', '--allowedTools', 'Bash', 'Edit', 'Write'],
  },
  codex: {
    // Not its launcher, which the client would outlive in a kill.
    program: `@openai/codex-${target}/vendor/${machine()}-unknown-linux-musl/bin/codex`,
    // On a busy machine, its first request would not wait for the server to start.
    files: (root) => ({
      '.codex/config.toml': `mcp_optional_startup_grace_ms = 30000\nmodel = "mock"\nmodel_provider = "mock"\n\n[model_providers.mock]\nname = "mock"\nbase_url = "${MOCK}/v1"\nwire_api = "responses"\n\n[projects.${JSON.stringify(root)}]\ntrust_level = "trusted"\n`,
    }),
    env: {},
    prompt: ['exec'],
    resume: ['exec', 'resume', '--last'],
    interactive: [],
    allow: ['-c', 'mcp_servers.deckhand.default_tools_approval_mode="approve"'],
    allowOwn: ['-c', 'sandbox_mode="workspace-write"', '-c', 'tools.update_plan.enabled=true', '-m', 'gpt-6.3-astra'],
  },
  'gemini-cli': {
    program: '@google/gemini-cli/bundle/gemini.js',
    files: () => ({
      '.gemini/settings.json': JSON.stringify({ security: { auth: { selectedType: 'gemini-api-key' } } }, null, 2),
    }),
    env: { GEMINI_CLI_TRUST_WORKSPACE: 'true', GOOGLE_GEMINI_BASE_URL: MOCK, GEMINI_API_KEY: 'dummy' },
    prompt: [...GEMINI, '-p'],
    resume: [...GEMINI, '--resume', 'latest', '-p'],
    interactive: [...GEMINI, '-i'],
    allow: ['--yolo'],
    allowOwn: [],
  },
  'copilot-cli': {
    program: `@github/copilot-${target}/copilot`,
    files: (root) => ({ '.copilot/config.json': JSON.stringify({ trustedFolders: [root] }) }),
    env: { COPILOT_OFFLINE: 'true', COPILOT_PROVIDER_BASE_URL: `${MOCK}/v1`, COPILOT_MODEL: 'mock' },
    prompt: ['-p'],
    resume: ['--continue', '-p'],
    interactive: ['-i'],
    allow: ['--allow-tool', 'deckhand'],
    allowOwn: ['--allow-all-tools'],
  },
  opencode: {
    program: `opencode-${target}/bin/opencode`,
    files: () => ({
      '.config/opencode/opencode.json': JSON.stringify({
        provider: { mock: { npm: '@ai-sdk/openai-compatible', options: { baseURL: `${MOCK}/v1` }, models: { m: {} } } },
      }),
    }),
    // With a plugin, it first waits for an npm install of its own.
    env: { OPENCODE_DISABLE_MODELS_FETCH: '1', npm_config_offline: 'true' },
    prompt: ['run', '--title', 'test', '-m', 'mock/m'],
    resume: ['run', '--continue', '-m', 'mock/m'],
    interactive: ['-m', 'mock/m', '--prompt'],
    allow: [],
    allowOwn: [],
  },
};

/** One of our own copies of a real client, in `root`, with a scratch home, few variables and only loopback. */
export function realClient(context: TestContext, box: Sandbox, id: string, root: string) {
  const recipe = RECIPES[id];
  const program = needClient(context, recipe.program);
  const client = program.endsWith('.js') ? [process.execPath, program] : [program];
  const [offline, ...offlineArguments] = needNoNetwork(context);
  const env = { HOME: box.home, PATH: '/usr/bin:/bin', ...recipe.env };
  const log = join(box.folder, `${id}-requests.jsonl`);
  writeFiles(box.home, recipe.files(root));

  /** The mock model's replies for one step. */
  function repliesOf({ say, shell, killed, write, edit, plan, deckhand, own, fault }: Step) {
    const tools = OWN_TOOLS[id];
    const killWhen = killed ? join(box.folder, 'running') : undefined;
    const wait = killWhen ? `; sh -c 'touch ${killWhen}; while [ -e ${killWhen} ]; do sleep 0.1; done'` : '';
    const calls = [
      ...(shell ? tools.shell(shell + wait) : []),
      ...(write ? tools.write(join(root, write[0]), write[1]) : []),
      ...(edit ? tools.edit(join(root, edit[0]), edit[1], edit[2]) : []),
      ...(plan ? tools.plan(plan) : []),
      ...(own ? [own] : []),
      ...(deckhand ? [deckhand] : []),
    ];
    const [first, ...rest] = calls.map((call) => ({ tool: call[0], input: call[1], ours: call === deckhand }));
    return [{ ...first, say, fault, killWhen }, ...rest];
  }

  /** The arguments of `offline` that run a command beside a model that takes `steps`. */
  function besideModel(steps: Step[]) {
    rmSync(log, { force: true });
    const script = JSON.stringify(steps.flatMap(repliesOf));
    return [...offlineArguments, process.execPath, join(import.meta.dirname, 'mock-model.js'), log, script];
  }

  /**
   * The bodies of the model requests that one prompt causes. `wrapper` runs around the client, in its namespace.
   * The model takes `steps`, which are all allowed, or makes `calls` of Deckhand's tools, one after another.
   */
  async function prompt({
    text = 'hi',
    resume = false,
    wrapper = [] as string[],
    variables = {},
    steps = [] as Step[],
    calls = [] as Call[],
    allowed = false,
  } = {}) {
    const words = [
      ...besideModel([...steps, ...calls.map((deckhand) => ({ deckhand }))]),
      ...wrapper,
      ...client,
      ...(resume ? recipe.resume : recipe.prompt),
      // `opencode run` puts quotes around an argument that has a space.
      ...(id === 'opencode' ? text.split(' ') : [text]),
      ...(allowed || steps.length > 0 ? recipe.allow : []),
      ...(steps.length > 0 ? recipe.allowOwn : []),
    ];
    // Gemini CLI would otherwise do its work in a child, which outlives the kill.
    const single = steps.some(({ killed, fault }) => killed || fault === 'kill') && { GEMINI_CLI_NO_RELAUNCH: 'true' };
    const output = await new Promise((resolve) => {
      const options = { cwd: root, env: { ...env, ...single, ...variables }, signal: context.signal };
      execFile(offline, words, options, (_, stdout, stderr) => resolve(stdout + stderr)).stdin!.end();
    });
    if (!existsSync(log)) throw new Error(`${id} sent no model request: ${output}`);
    return read(log).trim().split('\n');
  }

  /** Starts the client in a terminal with a first prompt. It stays open until the test ends. */
  function open(text: string, steps: Step[]) {
    const words = [...client, ...recipe.interactive, text, ...recipe.allow, ...recipe.allowOwn];
    const command = `stty cols 200 rows 50; exec ${words.map((word) => `'${word.replaceAll("'", `'\\''`)}'`).join(' ')}`;
    const terminal = [needProgram(context, 'script'), '-qec', command, '/dev/null'];
    const options = { cwd: root, env: { ...env, TERM: 'xterm-256color' } };
    const child = spawn(offline, [...besideModel(steps), ...terminal], options);
    let shown = '';
    child.stdout.setEncoding('utf8').on('data', (chunk) => (shown += chunk));
    const exited = once(child, 'exit');
    context.onTestFinished(async () => {
      child.kill();
      await exited;
    });
    return {
      /** All that it has shown, without white space, for which some clients move the cursor. */
      shown: () => stripVTControlCharacters(shown).replace(/\s/g, ''),
      press: (keys: string) => child.stdin.write(keys),
      async interrupt() {
        for (let presses = id === 'copilot-cli' || id === 'opencode' ? 2 : 1; presses > 0; presses--) {
          // Sooner, and two would be read as one key.
          await sleep(300);
          child.stdin.write('\x1b');
        }
      },
    };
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

  return { prompt, open, approveCodexHooks };
}
