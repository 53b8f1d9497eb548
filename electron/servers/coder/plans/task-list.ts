import { DeckhandError } from '@shared/errors';
import { oneLine } from '@/platform/text/strings';

export const STATUSES = ['non_started', 'in_progress', 'interrupted', 'complete', 'failed'] as const;
export type Status = (typeof STATUSES)[number];

export interface Task {
  line_number: number;
  text: string;
  status: Status;
  owner?: string;
}

const TASK = /^(\s*(?:[-*+]|\d+[.)])\s+)\[([ xX])\]\s+(\S.*)$/s;
const TAG = new RegExp(`\\[status: ?(${STATUSES.join('|')})\\]|\\[owner: ?([^[\\]]+)\\]`, 'g');
const FENCE = /^\s*(`{3,}(?![^`]*`)|~{3,})/;

function parseTask(line: string, line_number: number): Task | undefined {
  const [, , box, rest] = TASK.exec(line) ?? [];
  if (!rest) return undefined;
  const tags = [...rest.matchAll(TAG)];
  const tagged = tags.findLast(([, status]) => status)?.[1] as Status | undefined;
  // People tick and untick the box and leave the tag, so the box decides.
  const open = tagged === 'complete' ? undefined : tagged;
  const status = box === ' ' ? (open ?? 'non_started') : 'complete';
  return { line_number, text: rest.replace(TAG, '').trim(), status, owner: tags.findLast(([, , owner]) => owner)?.[2] };
}

function taskLine(bullet: string, { text, status, owner }: Omit<Task, 'line_number'>): string {
  return `${bullet}[${status === 'complete' ? 'x' : ' '}] ${text} [status: ${status}]${owner ? ` [owner: ${owner}]` : ''}`;
}

/** A Markdown checklist. A change touches one line or adds at the end, so the numbers that agents hold stay true. */
export class TaskList {
  /** Lines at even places, and the line ends between them. */
  private readonly parts: string[];

  constructor(text: string) {
    this.parts = text.split(/(\r\n|\n|\r)/);
  }

  get text(): string {
    return this.parts.join('');
  }

  get tasks(): Task[] {
    let fence: string | undefined;
    return this.parts.flatMap((line, index) => {
      const marks = FENCE.exec(line)?.[1];
      if (marks && (!fence || marks.startsWith(fence))) fence = fence ? undefined : marks;
      return (!fence && parseTask(line, index / 2 + 1)) || [];
    });
  }

  line(lineNumber: number): string | undefined {
    return this.parts[(lineNumber - 1) * 2];
  }

  update(task: Task): void {
    const bullet = TASK.exec(this.line(task.line_number) ?? '')?.[1] ?? '- ';
    this.parts[(task.line_number - 1) * 2] = taskLine(bullet, task);
  }

  add(texts: string[]): Task[] {
    const lineEnd = this.parts[1] ?? '\n';
    if (this.parts.at(-1) !== '') this.parts.push(lineEnd, '');
    const lastLine = (this.parts.length - 1) / 2;
    for (const text of texts)
      this.parts.splice(-1, 0, taskLine('- ', { text: oneLine(text), status: 'non_started' }), lineEnd);
    const added = this.tasks.filter((task) => task.line_number > lastLine);
    if (added.length === texts.length) return added;
    throw new DeckhandError(
      'invalid_task_format',
      'The task list ends inside a code block.',
      'Close the block, then call again.',
    );
  }

  select({ line_number, task_contains }: { line_number?: number; task_contains?: string }): Task {
    if (!line_number === !task_contains) {
      throw new DeckhandError(
        'invalid_selector',
        'Exactly one of line_number and task_contains is needed.',
        'Pass one of them.',
      );
    }
    return line_number ? this.atLine(line_number) : this.containing(task_contains ?? '');
  }

  private atLine(lineNumber: number): Task {
    const task = this.tasks.find(({ line_number }) => line_number === lineNumber);
    if (task) return task;
    const code = this.line(lineNumber) === undefined ? 'line_out_of_range' : 'invalid_task_format';
    throw new DeckhandError(
      code,
      `There is no task on line ${lineNumber}.`,
      'See the tasks with the action list_tasks.',
    );
  }

  private containing(words: string): Task {
    const plain = (text: string): string => oneLine(text).normalize().toLowerCase();
    const partial = this.tasks.filter(({ text }) => plain(text).includes(plain(words)));
    const exact = partial.filter(({ text }) => plain(text) === plain(words));
    const matches = exact.length > 0 ? exact : partial;
    const [task, another] = matches;
    if (!task)
      throw new DeckhandError(
        'task_not_found',
        `No task contains "${words}".`,
        'See the tasks with the action list_tasks.',
      );
    if (!another) return task;
    throw new DeckhandError(
      'ambiguous_task_selector',
      `${matches.length} tasks contain "${words}".`,
      'Pass a line_number.',
      { matches: matches.slice(0, 10) },
    );
  }
}
