/**
 * Every code that a failure can have, by subject, with its remedy.
 * The compiler admits no other code, and `npm run docs` writes the troubleshooting page from this.
 */
export const ERROR_CODES = {
  'Installation and stored data': [
    {
      codes: ['SQLITE_NOT_BUILT'],
      remedy:
        'Node has changed since the install or, before Node 22.14, npm skipped an install script or could not reach github.com. Install again with `--allow-scripts=better-sqlite3`, or run `npm ci` in a checkout. Node 22.14 and later need neither the script nor the download',
    },
    {
      codes: ['RUNTIME_NOT_INSTALLED'],
      remedy: 'The app could not copy its servers to the data folder. Free 200 MB there and start it again',
    },
    {
      codes: ['KEYCHAIN_UNAVAILABLE'],
      remedy: 'Unlock the keychain. On Linux, install libsecret and a keyring such as gnome-keyring',
    },
    { codes: ['git_unavailable'], remedy: 'Install git 2.30 or later and put it on PATH' },
    { codes: ['DATA_TOO_NEW'], remedy: 'A newer Deckhand wrote the file. Update this one' },
    {
      codes: ['DATABASE_DAMAGED', 'SETTINGS_INVALID', 'RECORD_DAMAGED'],
      remedy: 'Restore or correct the named file, or move it away to start afresh',
    },
    { codes: ['not_utf8', 'broken_link'], remedy: 'Save the named file as UTF-8, or repair the link' },
    {
      codes: ['io_error'],
      remedy:
        'The disk is full, or the file is locked or not yours. The message says which. Edits and commands are refused while they cannot be recorded',
    },
    { codes: ['internal_error'], remedy: 'A fault in Deckhand. Report it with the message' },
  ],
  'Workspaces and configuration': [
    {
      codes: ['no_workspace', 'WORKSPACE_UNKNOWN'],
      remedy: 'Open a project in the client, pass `--root DIR`, or run `deckhand workspace add DIR`',
    },
    {
      codes: ['FOLDER_MISSING', 'NOT_A_FOLDER', 'FOLDER_TOO_BROAD'],
      remedy: 'Choose the existing folder of one project, not your home folder or a root',
    },
    {
      codes: ['FOLDER_IS_INSTALL'],
      remedy: 'Agents may not edit the Deckhand that limits them. Use a second checkout',
    },
    { codes: ['CONFIG_PARSE_ERROR', 'CONFIG_INVALID'], remedy: 'Correct the named line or value of `.handover.yml`' },
    {
      codes: ['CONFIG_NOT_ACCEPTED'],
      remedy: "The repository's config chooses an endpoint, a key or a bind. Read it, then run `handover trust`",
    },
    { codes: ['INVALID_OPTION'], remedy: 'Correct the option; `--help` lists the values' },
    { codes: ['CONFIRMATION_REQUIRED', 'USER_ONLY'], remedy: 'Run the command yourself, in a terminal' },
    { codes: ['declined', 'DRY_RUN'], remedy: 'Nothing was done, as you asked' },
  ],
  Clients: [
    {
      codes: ['NO_CLIENTS', 'CLIENT_UNKNOWN', 'CLIENT_NOT_CONFIGURED'],
      remedy: 'Run `deckhand setup --client ID`; [Clients](clients.md) lists the ids',
    },
    {
      codes: ['CLIENT_MOVED', 'CLIENT_INCOMPLETE', 'CLIENT_OUTDATED', 'CLIENT_HANDSHAKE_FAILED'],
      remedy: 'Run `deckhand doctor --fix`, or repair the client in the panel',
    },
    {
      codes: ['CLIENT_PROJECT_GONE'],
      remedy:
        'A project with entries of ours has moved. Add its new place as a workspace, or [forget it](clients.md#removing) if it was deleted',
    },
    {
      codes: ['CLIENT_WORKSPACE_GONE'],
      remedy: 'Choose another workspace with `deckhand setup --client ID --root DIR`',
    },
    { codes: ['CLIENT_NOT_STARTED'], remedy: 'Install the client, or use `--print` and paste the text into it' },
    { codes: ['CLIENT_DISABLED'], remedy: 'Switch Deckhand on in the client' },
    { codes: ['CLIENT_CONFIG_INVALID'], remedy: "Correct the client's file. Deckhand has not changed it" },
    {
      codes: ['CLIENT_CONFIG_CHANGED'],
      remedy: 'Another program saved the file after the preview, and its save is kept. Quit the client and try again',
    },
    {
      codes: ['CLIENT_CONFIG_AMBIGUOUS'],
      remedy: 'The client is installed twice. Remove one, or paste the output of `deckhand setup --print-config`',
    },
    { codes: ['CLIENT_CONFIG_OUTSIDE', 'CLIENT_UNSUPPORTED'], remedy: 'Use the user scope and stdio' },
    { codes: ['CLIENT_HTTP_UNREACHABLE', 'HTTP_PORT_NOT_FIXED'], remedy: 'Turn HTTP mode on, with a fixed port' },
    { codes: ['NOTHING_TO_UNDO'], remedy: 'No change is on record. Disconnect the client instead' },
    { codes: ['WSL_UNAVAILABLE'], remedy: 'Run it inside WSL, with Windows interoperability on' },
  ],
  Panel: [
    {
      codes: ['PANEL_UNREACHABLE', 'PANEL_UNAUTHORIZED', 'PANEL_UNKNOWN_REQUEST'],
      remedy: 'Run `deckhand panel` again and open the whole address that it prints, or restart the app',
    },
    { codes: ['PANEL_INVALID_INPUT'], remedy: 'Correct the named value' },
    { codes: ['DESKTOP_ONLY'], remedy: 'Use the desktop app for this' },
    { codes: ['LOGIN_ITEM_FAILED'], remedy: 'Use the installed app, and allow it under Login Items or Startup apps' },
    { codes: ['DROP_WITHOUT_PATH'], remedy: 'A browser does not reveal where a dropped folder is. Type its path' },
    {
      codes: ['CALL_NOT_FOUND', 'unknown_document', 'CONFIG_CHANGED'],
      remedy: 'What the screen showed has changed or gone. Open it again',
    },
    { codes: ['export_interrupted'], remedy: 'Export again' },
    { codes: ['SERVER_CRASHED', 'SERVER_STOPPED'], remedy: "Read the server's log, remove the cause and restart it" },
    { codes: ['STORE_STOPPED'], remedy: 'Try again; the process starts anew' },
  ],
  'HTTP and the protocol': [
    {
      codes: ['PORT_IN_USE', 'LISTEN_FAILED'],
      remedy: 'Use the suggested port, and a host that is an address of this machine',
    },
    {
      codes: ['MCP_HTTP_UNAUTHORIZED'],
      remedy: "Send `Authorization: Bearer TOKEN`. `deckhand workspace token DIR` prints a workspace's token",
    },
    { codes: ['MCP_HTTP_AUTH_REQUIRED'], remedy: 'Set `HANDOVER_AUTH_TOKEN` before starting the server' },
    {
      codes: ['MCP_HTTP_ORIGIN_REJECTED'],
      remedy: 'Add the origin to `serve.http.allowedOrigins`, or pass `--allow-origin`',
    },
    { codes: ['MCP_HTTP_HOST_REJECTED'], remedy: 'Connect to `127.0.0.1`, `localhost` or `[::1]`' },
    {
      codes: ['MCP_HTTP_NOT_FOUND', 'MCP_HTTP_METHOD_NOT_ALLOWED'],
      remedy: 'Use the endpoint that the server printed, with GET, POST or DELETE',
    },
    {
      codes: ['MCP_HTTP_INVALID_JSON', 'MCP_HTTP_BODY_TOO_LARGE'],
      remedy: 'Send one JSON value, within the [size limit](limits.md)',
    },
    {
      codes: ['MCP_HTTP_SESSION_REQUIRED', 'MCP_HTTP_SESSION_NOT_FOUND'],
      remedy: 'Send `initialize`, then repeat its `Mcp-Session-Id` on every request',
    },
    { codes: ['MCP_HTTP_TOO_MANY_SESSIONS'], remedy: 'Close some clients' },
    {
      codes: ['MCP_RESOURCE_NOT_FOUND', 'MCP_PROMPT_NOT_FOUND', 'MCP_PROMPT_INVALID_INPUT', 'MCP_INVALID_CURSOR'],
      remedy: 'List the resources or prompts again, and use a value from the list',
    },
  ],
  'Any tool': [
    { codes: ['unknown_tool'], remedy: 'Find the name with `discover_tools`' },
    {
      codes: ['invalid_arguments', 'invalid_input', 'missing_argument', 'missing_parameter'],
      remedy: 'Correct the named argument; see the [tool reference](tools.md)',
    },
    { codes: ['access_denied'], remedy: 'The workspace is read-only. Raise its access level' },
    { codes: ['tool_disabled'], remedy: 'Switch the tool on under Tools in the panel' },
    { codes: ['approval_required'], remedy: 'Nobody could be asked. Open the panel, or raise the access level' },
    {
      codes: ['approval_denied', 'approval_timeout', 'APPROVAL_GONE'],
      remedy: 'Nothing was done. If the action is wanted, have the agent ask again and approve it',
    },
    { codes: ['timeout', 'cancelled'], remedy: 'Run it again, with a longer time limit if it needs one' },
    {
      codes: ['not_read_only'],
      remedy: '`invoke_read_tool` was given a call that changes or runs something. Use `invoke_tool`',
    },
    {
      codes: ['interrupted'],
      remedy:
        'The client left, or its server was killed, before the call ended. The work may be half done; a call that still waited for approval did nothing',
    },
    {
      codes: ['command_failed', 'tests_failed', 'build_failed', 'check_failed', 'tool_failed'],
      remedy:
        'Shown in Activity and the console for a call that ran and failed. Its row has the exit code and the end of the output',
    },
    {
      codes: ['text_not_seen'],
      remedy: 'Shown in Activity when `process_manage` waited for a text that the process did not print in time',
    },
    { codes: ['confirmation_required'], remedy: 'Repeat the call with `confirm`' },
  ],
  'Documents, search and jobs': [
    { codes: ['MCP_DOCS_MISSING'], remedy: 'Run `handover generate`' },
    {
      codes: ['SEARCH_INDEX_MISSING', 'SEARCH_INDEX_EMPTY'],
      remedy: 'Run `handover reindex`, and check `include` and `exclude`',
    },
    {
      codes: ['index_unavailable'],
      remedy:
        'There is no index yet, or it is not far enough along for this call. Name the file, or call again shortly',
    },
    {
      codes: ['ENGINE_STOPPED'],
      remedy:
        'The workspace engine died or hung three times in one call. Report it with the log that the error names; `search_text` needs no engine',
    },
    {
      codes: ['SEARCH_INVALID_INPUT', 'REGENERATION_INVALID_INPUT', 'QA_STREAM_INVALID_INPUT'],
      remedy: 'Correct the named argument',
    },
    { codes: ['REGENERATION_TARGET_UNKNOWN', 'REGISTRY_UNKNOWN_ALIAS'], remedy: 'Use one of the names in the error' },
    {
      codes: ['REGENERATION_GENERATE_FAILED', 'REGENERATION_REINDEX_FAILED'],
      remedy: '`error.cause` names the fault and its remedy',
    },
    {
      codes: ['JOB_NOT_FOUND', 'JOB_INTERRUPTED', 'JOB_CANCELLED'],
      remedy: 'Start the job again. Earlier results are intact',
    },
    { codes: ['QA_STREAM_SESSION_NOT_FOUND', 'QA_STREAM_ERROR'], remedy: 'Ask again with `qa_stream_start`' },
    { codes: ['QA_STREAM_SEQUENCE_MISMATCH'], remedy: 'Resume from an event that the session has sent' },
  ],
  Models: [
    {
      codes: ['PROVIDER_NOT_CHOSEN', 'SEARCH_QA_UNAVAILABLE'],
      remedy: 'Choose a model in Settings or with `deckhand model use`. Plain search needs none',
    },
    {
      codes: ['PROVIDER_UNKNOWN', 'PROVIDER_INVALID_CHOICE'],
      remedy: 'Use one of the providers and values that the error names',
    },
    { codes: ['PROVIDER_NO_MODEL', 'PROVIDER_OLLAMA_NO_MODEL'], remedy: 'Name a model' },
    { codes: ['PROVIDER_AZURE_NO_BASE_URL', 'PROVIDER_CUSTOM_NO_BASE_URL'], remedy: "Give the provider's address" },
    {
      codes: ['PROVIDER_NO_API_KEY', 'PROVIDER_INVALID_KEY', 'PROVIDER_AUTH_FAILED'],
      remedy: 'Store a valid key in Settings or with `deckhand model key`',
    },
    {
      codes: ['PROVIDER_CONTINUE_CONFIG'],
      remedy: "Correct the model in Continue's config, or choose a provider directly",
    },
    {
      codes: ['PROVIDER_SAMPLING_UNAVAILABLE'],
      remedy: 'Call from a client that offers sampling, or choose another provider',
    },
    {
      codes: ['PROVIDER_UNREACHABLE', 'PROVIDER_TIMEOUT'],
      remedy: 'Check the address and that the server runs. A slow model needs `deckhand model use --timeout`',
    },
    {
      codes: ['PROXY_FAILED'],
      remedy:
        'Check `HTTPS_PROXY` and `HTTP_PROXY`, or add the host to `NO_PROXY`. See [Behind a proxy](models.md#behind-a-proxy)',
    },
    { codes: ['PROVIDER_RATE_LIMITED', 'PROVIDER_QUOTA_EXCEEDED'], remedy: "Wait, or check the account's billing" },
    {
      codes: [
        'PROVIDER_REQUEST_FAILED',
        'PROVIDER_NO_RESPONSE',
        'PROVIDER_BAD_RESPONSE',
        'PROVIDER_INVALID_OUTPUT',
        'backend_error',
      ],
      remedy: 'Try again, or choose a more capable model',
    },
    { codes: ['PROVIDER_SAFETY_BLOCKED'], remedy: 'Rephrase the request, or choose another model' },
    {
      codes: ['EMBEDDING_LOCAL_UNAVAILABLE', 'EMBEDDING_EMPTY_RESPONSE'],
      remedy: 'Check the network and that the model gives embeddings, then run `handover reindex`',
    },
  ],
  'Files and code': [
    {
      codes: ['path_escape', 'invalid_path'],
      remedy: 'Use a plain path inside the workspace. Links that lead out of it are not followed',
    },
    { codes: ['not_found', 'not_a_file', 'not_a_directory'], remedy: 'Check the path with `list_dir` or `find_files`' },
    {
      codes: ['other_worktree'],
      remedy:
        'That folder is another git worktree, and no part of this project. Name one of its files, pass it as `repo_path`, or open it as the project',
    },
    {
      codes: ['already_exists', 'parent_missing', 'not_empty'],
      remedy: 'Pass `overwrite`, `create_parents` or `recursive` if you mean it',
    },
    {
      codes: ['no_match', 'ambiguous_match', 'file_changed'],
      remedy: 'Read the file again, and quote text that occurs in it exactly once',
    },
    {
      codes: ['out_of_range', 'invalid_range', 'line_out_of_range'],
      remedy: 'Ask for lines or an offset that the text has',
    },
    {
      codes: ['binary_file', 'encoding_required', 'invalid_encoding'],
      remedy: "Pass the file's `encoding`, such as `windows-1252`",
    },
    {
      codes: ['invalid_regex', 'invalid_replacement', 'regex_timeout', 'invalid_glob'],
      remedy: 'Simplify the pattern, or use literal text',
    },
    { codes: ['invalid_permissions'], remedy: 'Pass the mode as text, such as `"0644"`' },
    {
      codes: ['file_too_large', 'too_many_files', 'too_many_matches'],
      remedy: 'Narrow the call, or split it into several',
    },
    {
      codes: ['masked_text'],
      remedy:
        '`[REDACTED]` stands for a secret. Make smaller edits with `apply_edits`; see [Secrets](secrets.md#what-agents-see)',
    },
    {
      codes: ['partly_written'],
      remedy:
        'Another program saved files while they were being changed, and part of the change stays. Read the named files, and make the rest',
    },
    {
      codes: ['nothing_to_undo', 'change_not_found', 'already_undone'],
      remedy: 'Pass the `change_id` of an edit that is still kept whole and not yet undone',
    },
    {
      codes: ['undo_space_full'],
      remedy: 'The deletion could not be undone, so it was not made. Delete with a command, which needs approval',
    },
    {
      codes: ['symbol_not_found', 'ambiguous_symbol'],
      remedy: 'Find the symbol with the action `search_code` or `outline`, and name its file',
    },
    {
      codes: ['symbol_not_separate', 'symbol_not_parsed'],
      remedy: 'An edit by symbol could take other code along. Use `apply_edits`',
    },
    {
      codes: ['language_server_unavailable'],
      remedy: 'A rename needs a language server that has loaded. `get_capabilities` says how to get one',
    },
    {
      codes: ['rename_refused', 'rename_uncertain'],
      remedy: 'Nothing was renamed. Check the listed places, or use `find_references` and `apply_edits`',
    },
    { codes: ['unsupported_language'], remedy: 'Use `search_text`, `read_files` and `apply_edits` on that file' },
  ],
  'Commands, git and toolchains': [
    { codes: ['shell_not_found'], remedy: 'Name a shell on PATH, or give its full path' },
    { codes: ['command_too_long'], remedy: 'Put the command in a script file' },
    {
      codes: ['unsupported_folder'],
      remedy: '`cmd.exe` cannot work in a network folder. Use a local copy, or run Deckhand inside WSL',
    },
    {
      codes: ['too_many_processes', 'process_not_found'],
      remedy: 'List the processes with `process_manage`, and stop those that are not needed',
    },
    { codes: ['stdin_closed', 'stdin_full'], remedy: 'The program is not reading. Wait for it, or start it again' },
    {
      codes: ['not_a_git_repository', 'ambiguous_repository'],
      remedy: "Name the repository in `repo_path`. If another user owns it, see git's `safe.directory`",
    },
    { codes: ['not_a_ref', 'unknown_remote'], remedy: 'Use a branch, tag, commit or remote that exists' },
    { codes: ['commit_message_required'], remedy: 'Pass `message`' },
    {
      codes: ['dirty_worktree', 'git_conflict'],
      remedy: 'Commit or stash your changes, or resolve the conflicts and add the files',
    },
    {
      codes: ['conflict_markers'],
      remedy: 'Resolve the conflicts in the files that it names, add them again, and repeat the call',
    },
    { codes: ['staging_blocked'], remedy: 'Read `risks`, then exclude those files or allow them' },
    { codes: ['unsafe_repository'], remedy: 'Remove the filter or hook from `.git/config`' },
    { codes: ['git_failed'], remedy: "Read git's own output in the error" },
    {
      codes: ['project_not_found', 'ambiguous_project', 'framework_not_configured'],
      remedy: 'Name the folder of one project, or run its command with `terminal_exec`',
    },
    { codes: ['tool_not_installed', 'build_tool_unavailable'], remedy: 'Install the tool as the action says' },
    { codes: ['check_not_found', 'missing_scope'], remedy: 'Name one of `available_checks`, and the files to work on' },
    {
      codes: ['nothing_to_check'],
      remedy:
        'The check found no file of its kind that is neither ignored nor too large. Pass another `path` or `check`',
    },
    { codes: ['invalid_config'], remedy: "Correct the project's named config file" },
  ],
  'Web and images': [
    {
      codes: ['ssrf_blocked'],
      remedy: 'The address is private. For a server of your own, run `deckhand web allow ORIGIN`',
    },
    {
      codes: ['invalid_url', 'network_error', 'http_error', 'too_many_redirects'],
      remedy: 'Check the URL, and that the page needs no sign-in',
    },
    {
      codes: ['page_too_large', 'page_too_complex', 'unsupported_content', 'no_screenshot'],
      remedy: 'Look for a smaller page, in HTML or text',
    },
    { codes: ['search_failed', 'rate_limited'], remedy: 'Try later, or choose another search engine' },
    {
      codes: ['browser_not_found', 'process_failed'],
      remedy: 'Install Chrome, Edge or Chromium, or set `CHROME_PATH`; then try again',
    },
    { codes: ['unsupported_image'], remedy: 'Convert the image to PNG or JPEG' },
  ],
  'Plans, skills and subagents': [
    {
      codes: ['task_not_found', 'task_taken', 'invalid_selector', 'ambiguous_task_selector'],
      remedy: 'List the tasks, and pick a free one by its `line_number`',
    },
    {
      codes: ['invalid_task_format'],
      remedy: 'Name a line that holds a task, and close any open code block in the list',
    },
    {
      codes: ['skill_not_found', 'invalid_skill', 'invalid_name'],
      remedy: "List the skills, or correct the skill's file or name",
    },
    { codes: ['task_not_delegated', 'task_ended'], remedy: 'Read the task with the action `result`' },
    { codes: ['too_many_subagents'], remedy: 'Wait for one, or cancel it' },
    {
      codes: ['budget_exhausted', 'task_expired', 'context_too_small'],
      remedy: 'Split the task, or use a model with a larger context',
    },
    { codes: ['verification_failed'], remedy: 'The report cites what does not exist. Do not rely on it' },
    { codes: ['tool_not_allowed'], remedy: 'The role lacks that tool. Use another role' },
  ],
  'Sessions and rewinding': [
    {
      codes: ['unknown_session', 'unknown_turn'],
      remedy: 'Take the id from `deckhand sessions list`, and the turn from `deckhand sessions show`',
    },
    { codes: ['no_checkpoints'], remedy: 'Run `deckhand workspace add DIR`. Work from then on can be rewound' },
    { codes: ['not_in_session'], remedy: 'Name a file that `deckhand sessions diff` shows' },
    { codes: ['checkout_too_large'], remedy: 'Name the folders that hold data or builds in `.gitignore`' },
    {
      codes: ['checkpoint_failed'],
      remedy: "Free some space on the data folder's disk, or update git to 2.30 or later",
    },
  ],
  Memory: [
    { codes: ['invalid_project_path'], remedy: "Pass the absolute path of the project's folder" },
    { codes: ['empty_summary', 'field_too_long', 'invalid_agent'], remedy: 'Correct the named field and save again' },
    { codes: ['project_paused'], remedy: 'Run `handoff resume`' },
    {
      codes: ['unknown_project', 'unknown_handoff', 'nothing_to_compare'],
      remedy: '`handoff list` shows the projects, and `handoff log` their handoffs',
    },
    {
      codes: ['invalid_cursor', 'query_too_long'],
      remedy: "Pass the last page's `next_cursor` or none, and a few key words",
    },
    { codes: ['context_file_taken'], remedy: 'Move the named file away, then run `handoff render`' },
    {
      codes: ['invalid_import'],
      remedy: 'Use an export or a Handoff database. With `--path` it must hold one project',
    },
  ],
} as const satisfies Record<string, { codes: string[]; remedy: string }[]>;

export type ErrorCode = (typeof ERROR_CODES)[keyof typeof ERROR_CODES][number]['codes'][number];
