import { statSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { inMemory } from '@/platform/storage/sqlite-file';
import { readTail } from './entries';
import { type Fields, fieldsOf, itemsOf, numberOf, parseFields, stringOf } from './fields';
import { exited, INTERRUPTED, type Turn } from './turn';

// Copilot CLI's events, of which VS Code writes a part. VS Code was not run: its rows follow its source.

const ENDING = /\n?<[^<>\n]*with exit code (-?\d+)>\s*$/;
const STILL_RUNNING = /<[^<>\n]*shellId: ([\w-]+)[^<>\n]*>\s*$/;

/** The plan is a table beside the transcript. It is there even after a kill that leaves the last events unwritten. */
function readTodos(transcript: string, since: number, turn: Turn): void {
  const path = join(dirname(transcript), 'session.db');
  try {
    if (statSync(path).mtimeMs < since) return;
    // A copy, so that we neither wait for its lock nor hold one.
    const database = inMemory(readTail(path, 0));
    const todos = database.prepare('SELECT title, status FROM todos ORDER BY rowid LIMIT 1000').all();
    database.close();
    if (todos.length > 0) turn.planned(todos, 'title');
  } catch {
    // It has made no plan, or was just writing it.
  }
}

export function readCopilot(entries: Fields[], turn: Turn, path: string): void {
  const calls = new Map<unknown, Fields>();
  /** The calls that left a command running, by the id of its shell. */
  const shells = new Map<unknown, unknown>();
  let [askedAt, hookReason, isOver] = [0, '', false];

  function toolEnded({ toolCallId, success, result, error, shellExecution }: Fields): void {
    const { name, command, shellId, todoList } = calls.get(toolCallId) ?? {};
    const output = stringOf(fieldsOf(result).content ?? fieldsOf(error).message);
    if (name === 'manage_todo_list' && success) turn.planned(todoList, 'title');
    // VS Code succeeds whatever the exit code is.
    if (name === 'run_in_terminal') {
      turn.ran(toolCallId, {
        id: stringOf(toolCallId),
        command: stringOf(command),
        failed: !success || undefined,
        output,
      });
    }
    const isRead = name === 'read_bash' || name === 'read_powershell';
    if (!isRead && name !== 'bash' && name !== 'powershell') return;
    const first = isRead ? shells.get(shellId) : toolCallId;
    const code = numberOf(fieldsOf(shellExecution).exitCode) ?? ENDING.exec(output)?.[1];
    // Copilot CLI's hooks give no id.
    if (code !== undefined) {
      turn.ran(first, {
        command: stringOf(calls.get(first)?.command),
        ...exited(Number(code), output.replace(ENDING, '')),
      });
    } else if (success && !isRead) shells.set(STILL_RUNNING.exec(output)?.[1] ?? shellId, toolCallId);
  }

  for (const { type, data: given, agentId, timestamp } of entries) {
    const data = fieldsOf(given);
    if (type === 'tool.execution_start') {
      const input = typeof data.arguments === 'string' ? parseFields(data.arguments) : fieldsOf(data.arguments);
      calls.set(data.toolCallId, { ...input, name: data.toolName });
    }
    if (type === 'tool.execution_complete') toolEnded(data);
    // A subagent's commands are the turn's too, but not its words or errors.
    if (agentId || data.parentToolCallId) continue;

    const content = stringOf(data.content);
    if (type === 'hook.end' && data.hookType === 'agentStop') hookReason = stringOf(fieldsOf(data.output).reason);
    if (type === 'user.message') {
      if (hookReason && content.includes(hookReason)) turn.hookSaid(content);
      else if ((data.source ?? 'user') === 'user' && !data.isAutopilotContinuation) {
        turn.asked(content);
        askedAt = Date.parse(stringOf(timestamp));
      }
      [hookReason, isOver] = ['', false];
    }
    if (type === 'assistant.turn_start') isOver = false;
    if (type === 'assistant.message') {
      turn.answered(content);
      isOver = itemsOf(data.toolRequests).length === 0;
    }
    if (type === 'session.error' && !isOver) turn.failed(data.message);
    if (type === 'abort' && !isOver) turn.failed(INTERRUPTED);
  }
  readTodos(path, askedAt, turn);
}
