import { DeckhandError, describeError } from '@shared/errors';
import { lazy } from '@shared/lazy';
import type { Tool } from '../host/tool';
import { takeNotices } from './changes/notices';
import { recoverWorkspace } from './changes/recovery';

/** No tool gets to see a batch that a killed process left half written, and each answer says what became of one. */
function afterRecovery(tool: Tool): Tool {
  return {
    ...tool,
    async run(input, context) {
      // A tool that needs a workspace reports its absence itself.
      const workspace = await context.workspace().catch(() => undefined);
      if (!workspace || workspace.access === 'read') return tool.run(input, context);
      await recoverWorkspace(workspace.root, context.signal);
      try {
        const result = await tool.run(input, context);
        const recovery = takeNotices(workspace.root);
        return recovery ? { ...result, recovery } : result;
      } catch (error) {
        const recovery = takeNotices(workspace.root);
        throw recovery ? DeckhandError.from({ ...describeError(error), recovery }) : error;
      }
    },
  };
}

/** Every tool behind the router, in the order in which they are listed. */
const CATALOG: Record<string, () => Promise<Tool>> = {
  read_files: async () => (await import('./files/read-files')).readFiles,
  search_text: async () => (await import('./files/search-text')).searchText,
  find_files: async () => (await import('./files/find-files')).findFiles,
  list_dir: async () => (await import('./files/list-dir')).listDir,
  apply_edits: async () => (await import('./files/apply-edits')).applyEdits,
  create_file: async () => (await import('./files/create-file')).createFile,
  move_file: async () => (await import('./files/move-file')).moveFile,
  delete_file: async () => (await import('./files/delete-file')).deleteFile,
  undo_edit: async () => (await import('./files/undo-edit')).undoEdit,
  rewind_session: async () => (await import('./rewind/rewind-session')).rewindSession,
  code_intel: async () => (await import('./intel/code-intel')).codeIntel,
  terminal_exec: async () => (await import('./commands/terminal-exec')).terminalExec,
  process_manage: async () => (await import('./commands/process-manage')).processManage,
  run_tests: async () => (await import('./toolchains/run-tests')).runTests,
  build_project: async () => (await import('./toolchains/build-project')).buildProject,
  code_get_diagnostics: async () => (await import('./toolchains/code-get-diagnostics')).codeGetDiagnostics,
  code_polish: async () => (await import('./toolchains/code-polish')).codePolish,
  code_format_lint: async () => (await import('./toolchains/code-format-lint')).codeFormatLint,
  git_manage: async () => (await import('./git/git-manage')).gitManage,
  skills_manage: async () => (await import('./skills/skills-manage')).skillsManage,
  orchestrator: async () => (await import('./plans/orchestrator')).orchestrator,
  inspect_image: async () => (await import('./images/inspect-image')).inspectImage,
  web_search: async () => (await import('./web/web-search')).webSearch,
  web_fetch_docs: async () => (await import('./web/web-fetch-docs')).webFetchDocs,
  capture_url_screenshot: async () => (await import('./web/capture-url-screenshot')).captureUrlScreenshot,
  subagent_manage: async () => (await import('./subagents/subagent-manage')).subagentManage,
};

const loaders = new Map(
  Object.entries(CATALOG).map(([name, load]) => [name, lazy(async () => afterRecovery(await load()))]),
);

/** All of them, or only the one that is `wanted`, so that a call loads no other tool's code. */
export function workspaceTools(wanted?: string): Promise<Tool[]> {
  const chosen = wanted === undefined ? [...loaders.values()] : [loaders.get(wanted) ?? []].flat();
  return Promise.all(chosen.map((load) => load()));
}
