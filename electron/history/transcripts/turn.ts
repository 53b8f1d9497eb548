import type { ToolOutcome, TurnDetails } from '@shared/session-events';
import type { PlanStep } from '@shared/sessions';
import { itemsOf, stringOf } from './fields';

export const INTERRUPTED = 'Interrupted by the user';
const UNKNOWN_FAILURE = 'The turn ended in an error';

/** How our stop reminder begins. Several clients keep it as if the user had typed it. */
export const REMINDER_OPENING = "The project's files changed since the last handoff. Call memory_save";

const STATUSES = new Map<unknown, PlanStep['status']>([
  ['in_progress', 'in_progress'],
  ['in-progress', 'in_progress'],
  ['completed', 'done'],
  ['done', 'done'],
]);

export const exited = (exitCode: number, output?: string): ToolOutcome => ({
  failed: exitCode !== 0,
  exitCode,
  output,
});

/** The last turn of a transcript. A reader tells it all that happened, in order. */
export class Turn {
  /** False while steps may stand in a part of the transcript that was not read. */
  knowsWholePlan = false;
  private told: Omit<TurnDetails, 'commands' | 'plan'> = {};
  private commands = new Map<unknown, TurnDetails['commands'][number]>();
  private hasPlanned = false;
  private isReminded = false;
  /** It outlasts a turn, since a later one may change single steps. */
  private readonly plan = new Map<unknown, PlanStep>();

  /** A message in the user's name, which begins a new turn unless it is ours. */
  asked(text: string): void {
    const request = text.trim();
    if (request.startsWith(REMINDER_OPENING)) return this.hookSaid(request);
    this.told = request ? { request } : {};
    this.commands = new Map();
    this.hasPlanned = this.isReminded = false;
  }

  /** A stop hook sent the agent back to work. */
  hookSaid(text: string): void {
    this.isReminded ||= text.includes(REMINDER_OPENING);
  }

  /** The model answered, with or without words, so no earlier error was the end. */
  answered(text = ''): void {
    delete this.told.failure;
    // What it says to our reminder is about the handoff, not the work.
    if (text.trim() && !(this.isReminded && this.told.words)) this.told.words = text.trim();
  }

  failed(reason: unknown): void {
    this.told.failure = stringOf(reason).trim() || UNKNOWN_FAILURE;
  }

  /** A command has ended. If it is told again under the same `key`, the later word counts. */
  ran(key: unknown, command: TurnDetails['commands'][number]): void {
    if (command.command) this.commands.set(key, command);
  }

  /** A whole new plan. Each of `steps` has a `status`, and its text in `field`. */
  planned(steps: unknown, field: string): void {
    if (!Array.isArray(steps)) return;
    this.plan.clear();
    this.hasPlanned = this.knowsWholePlan = true;
    itemsOf(steps).forEach((step, index) => this.changedStep(step.id ?? index, step[field], step.status));
  }

  /** Adds a step, or changes what is given of it. */
  changedStep(id: unknown, text: unknown, status: unknown): void {
    const before = this.plan.get(id);
    const step = {
      text: stringOf(text).trim() || (before?.text ?? ''),
      status: (status === undefined ? before?.status : STATUSES.get(status)) ?? 'pending',
    };
    if (!step.text || status === 'cancelled' || status === 'deleted') this.plan.delete(id);
    else this.plan.set(id, step);
    this.hasPlanned = true;
  }

  steps(): PlanStep[] {
    return [...this.plan.values()];
  }

  details(): TurnDetails {
    return { ...this.told, ...(this.hasPlanned && { plan: this.steps() }), commands: [...this.commands.values()] };
  }
}
