import { setTimeout as sleep } from 'node:timers/promises';

const NEEDS_MODEL = 'needs a language model';

export const UNTIMED_TOOLS = {
  qa_stream_start: NEEDS_MODEL,
  qa_stream_status: NEEDS_MODEL,
  qa_stream_resume: NEEDS_MODEL,
  qa_stream_cancel: NEEDS_MODEL,
  web_search: 'needs the internet',
};

/** What the toolchain, skill and image cases work on, since a repository's own tests would swamp our share. */
export const FIXTURE_FILES = {
  'bench-project/package.json': JSON.stringify({ scripts: { build: 'node -e 0', test: 'node --test' } }),
  'bench-project/sum.test.js': "require('node:test')('adds', () => {});\n",
  'bench-python/pyproject.toml': '[tool.ruff]\n',
  'bench-python/cart.py': 'def total(prices):\n    return sum(prices)\n',
};

/** Starts a job, waits for its end and gives its id. `run` calls a tool and parses the answer. */
export async function runJob(run, target) {
  const { jobId } = await run('regenerate_docs', { target });
  while ((await run('regenerate_docs_status', { jobId })).state !== 'completed') await sleep(50);
  return jobId;
}

/**
 * By label, which starts with the tool's name: the arguments of a call, or a function that prepares a call and gives them.
 * `path` is a source file of about 1,000 lines, and `symbol` is defined in it.
 */
export function toolCases({ cwd: project_path, path, symbol, nextEdit, url, run }) {
  const fresh = () => `bench-files/${crypto.randomUUID()}.txt`;
  async function created(name = fresh()) {
    await run('create_file', { path: name, content: 'text\n' });
    return name;
  }
  const edit = ([old_text, new_text] = nextEdit()) => ({ edits: [{ path, old_text, new_text }] });
  let jobId;
  return {
    get_capabilities: {},
    discover_tools: { query: 'replace text in a file' },
    get_tool_details: { tool_name: 'git_manage' },
    invoke_tool: { tool_name: 'process_manage', arguments: { action: 'list' } },
    invoke_read_tool: { tool_name: 'process_manage', arguments: { action: 'list' } },
    memory_save: () => ({ project_path, stack: 'Python', summary: `Wrote ${fresh()}.`, next_actions: 'Test it.' }),
    memory_get: { project_path },
    memory_history: { project_path, query: 'wrote' },
    semantic_search: { query: 'how are errors reported to the user' },
    read_files: { paths: [path] },
    search_text: { query: 'TODO' },
    find_files: { glob_pattern: '**/*util*' },
    list_dir: {},
    'code_intel outline': { action: 'outline', file_path: path },
    'code_intel get_symbol': { action: 'get_symbol', symbol, file_path: path },
    'code_intel find_references': { action: 'find_references', symbol },
    'code_intel search_code': { action: 'search_code', query: 'parse options' },
    'code_intel repo_map': { action: 'repo_map' },
    apply_edits: () => edit(),
    'semantic_search after an edit': async () => (await run('apply_edits', edit())) && { query: 'deprecation warning' },
    create_file: () => ({ path: fresh(), content: 'text\n' }),
    move_file: async () => ({ source: await created(), destination: fresh() }),
    delete_file: async () => ({ path: await created() }),
    undo_edit: async () => ({ path: await created() }),
    'rewind_session dry run': async () => {
      await created();
      const { sessions } = await run('memory_history', { project_path });
      return { session_id: sessions[0].session_id, dry_run: true };
    },
    terminal_exec: { command: 'echo hi' },
    process_manage: { action: 'list' },
    'git_manage status': { action: 'status' },
    'git_manage diff': { action: 'diff' },
    'git_manage log': { action: 'log' },
    run_tests: { filter_path: 'bench-project' },
    build_project: { path: 'bench-project' },
    'code_get_diagnostics syntax': { check: 'syntax' },
    code_polish: { path: 'bench-python/cart.py' },
    code_format_lint: { paths: ['bench-python/cart.py'] },
    skills_manage: { action: 'list' },
    orchestrator: { action: 'bootstrap', user_task: 'Add export', tasks: ['Write it', 'Test it'], overwrite: true },
    inspect_image: { image_path: 'bench-project/icon.png' },
    web_fetch_docs: { url },
    capture_url_screenshot: { url },
    'subagent_manage status': { action: 'status' },
    regenerate_docs_status: async () => ({ jobId: (jobId ??= await runJob(run, 'search-index')) }),
    // The time until the job is accepted; `generate` times the job itself.
    regenerate_docs: async () => (await runJob(run, 'search-index')) && { target: 'search-index' },
  };
}
