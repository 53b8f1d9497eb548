import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { systemCodeOf } from '@shared/errors';
import { dataPath, ensurePrivateParent } from '@/platform/files/paths';
import { rootId } from '@/platform/project-files/project-roots';

const REMIND_EVERY_MS = 30 * 60 * 1000;
const KEPT_MS = 30 * 24 * 60 * 60 * 1000;

/**
 * What the hooks know of one conversation in one worktree: a folder with a file for each fact. Creating a
 * file is atomic, so of two hooks that run at once just one wins, and no start waits for a database commit.
 */
export class Conversation {
  private readonly folder: string;
  readonly isKnown: boolean;

  constructor(id: string, worktree: string) {
    this.folder = dataPath('hooks', rootId(`${id}\0${worktree}`));
    this.isKnown = existsSync(this.folder);
  }

  private claim(fact: string, content = ''): boolean {
    mkdirSync(this.folder, { recursive: true, mode: 0o700 });
    try {
      writeFileSync(join(this.folder, fact), content, { flag: 'wx' });
      return true;
    } catch (error) {
      if (systemCodeOf(error) === 'EEXIST') return false;
      throw error;
    }
  }

  /** Whether the hook installed for `client` is the one that briefs this conversation: the first to ask is. */
  isBriefedBy(client: string): boolean {
    return this.claim('briefed-by', client) || readFileSync(join(this.folder, 'briefed-by'), 'utf8') === client;
  }

  /** Notes that this state of the tree needs no further reminder. True the first time only. */
  settle(fingerprint: string): boolean {
    return this.claim(fingerprint);
  }
}

const reminderMark = (id: string): string => dataPath('hooks', `reminded-${rootId(id)}`);

export function wasRemindedLately(id: string): boolean {
  const remindedAt = statSync(reminderMark(id), { throwIfNoEntry: false })?.mtimeMs ?? 0;
  return Math.abs(Date.now() - remindedAt) < REMIND_EVERY_MS;
}

export function noteReminder(id: string): void {
  ensurePrivateParent(reminderMark(id));
  writeFileSync(reminderMark(id), '');
}

export function forgetOldConversations(): void {
  for (const name of readdirSync(dataPath('hooks'))) {
    const folder = dataPath('hooks', name);
    const changedAt = statSync(folder, { throwIfNoEntry: false })?.mtimeMs ?? 0;
    if (changedAt < Date.now() - KEPT_MS) rmSync(folder, { recursive: true, force: true });
  }
}
