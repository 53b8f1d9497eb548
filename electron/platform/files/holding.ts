import * as fs from 'node:fs';
import { join } from 'node:path';
import { isUnwritable, messageOf, systemCodeOf } from '@shared/errors';
import { addNote, clearAbandonedHoldings, holdingFolder, removeHolding, type SlotNote } from './holding-notes';
import { carryLateWrite, type OnRescue } from './late-writes';
import { identityOf } from './open-file';

/** Displaced files are looked at after this long, then after twice as long each time, for about five seconds. */
const FIRST_LOOK_MS = 10;
const LAST_LOOK_MS = 2560;
/** For all changes together. A process that runs out of descriptors can neither read a file nor start a program. */
const MAX_OPEN_FILES = 1024;

interface Watched {
  note: SlotNote;
  /** The slot, or the open file once the slot has gone. */
  file: string | number;
  seenAs: string | undefined;
}

const logRescue: OnRescue = ({ location, copy }) =>
  console.error(`A save of ${location} collided with another, and is kept in ${copy}.`);

/** Two mounts of one disk have one device number. Linux tells them apart before it looks for the file. */
function canRename(from: string, to: string): boolean {
  try {
    const name = crypto.randomUUID();
    fs.renameSync(join(from, name), join(to, name));
  } catch (error) {
    if (systemCodeOf(error) === 'EXDEV') return false;
  }
  return fs.statSync(from).dev === fs.statSync(to).dev;
}

const released = new Set<Holding>();

process.on('exit', () => released.forEach((holding) => holding.close()));

/**
 * Holds the files of one change: new ones until they are swapped in, and displaced ones until nobody writes to them.
 * They lie in the data folder. Where that is on another disk, they lie briefly in an annex that git ignores.
 */
export class Holding {
  private readonly id = crypto.randomUUID();
  private readonly folder: string;
  private place: string | undefined;
  private slots = 0;
  private readonly watched: Watched[] = [];

  /** `near` is a folder on the disk of the files, and one that the change does not remove. */
  constructor(
    private readonly near: string,
    private readonly onRescue = logRescue,
    label = 'file',
  ) {
    this.folder = holdingFolder(`${this.id}.${label}`);
    clearAbandonedHoldings(onRescue);
  }

  /** An unused name. Undefined if there is no place that this user may write. */
  newSlot(): string | undefined {
    try {
      this.place ??= this.makePlace();
      return join(this.place, String((this.slots += 1)));
    } catch (error) {
      if (isUnwritable(error)) return undefined;
      throw error;
    }
  }

  /** Call it before a slot can come to hold somebody's file. */
  announce(note: SlotNote): void {
    addNote(this.folder, note);
  }

  /** `seenAs` is the identity that the file had when it held just what is `known`. */
  watch(note: SlotNote, seenAs?: string): void {
    const watched = { note, file: note.slot, seenAs };
    this.watched.push(watched);
    this.look([watched]);
  }

  /** Ends the change. Nothing of it is left beside the user's files. */
  release(): void {
    if (this.place && this.place !== this.folder) {
      this.openWatched();
      this.look();
      this.attempt(() => removeHolding(this.place as string));
    }
    if (this.watched.length === 0) return this.close();
    released.add(this);
    const lookAfter = (delay: number): void => {
      const next = (): void =>
        this.look() ? lookAfter(FIRST_LOOK_MS) : delay < LAST_LOOK_MS ? lookAfter(2 * delay) : this.close();
      setTimeout(next, delay).unref();
    };
    lookAfter(FIRST_LOOK_MS);
  }

  close(): void {
    this.look();
    released.delete(this);
    for (const { file } of this.watched.splice(0)) if (typeof file === 'number') fs.closeSync(file);
    this.attempt(() => removeHolding(this.folder));
  }

  /** If there are too many, earlier changes make room, and only the files that were written last stay watched. */
  private openWatched(): void {
    const writtenAt = ({ file }: Watched): number => this.attempt(() => fs.statSync(file as string).mtimeMs) ?? 0;
    if (this.watched.length > MAX_OPEN_FILES) {
      const times = new Map(this.watched.map((each) => [each, writtenAt(each)]));
      this.watched.sort((a, b) => (times.get(b) ?? 0) - (times.get(a) ?? 0));
      this.look(this.watched.splice(MAX_OPEN_FILES));
    }
    let open = this.watched.length;
    for (const earlier of [...released].toReversed()) {
      const count = earlier.watched.filter(({ file }) => typeof file === 'number').length;
      if (count > 0 && (open += count) > MAX_OPEN_FILES) earlier.close();
    }
    for (const each of this.watched) this.attempt(() => (each.file = fs.openSync(each.file as string, 'r')));
  }

  private makePlace(): string {
    fs.mkdirSync(this.folder, { recursive: true, mode: 0o700 });
    if (canRename(this.folder, this.near)) return this.folder;
    const annex = join(this.near, `.deckhand-${this.id}`);
    addNote(this.folder, { annex });
    fs.mkdirSync(annex, { mode: 0o700, recursive: true });
    try {
      fs.writeFileSync(join(annex, '.gitignore'), '*\n');
    } catch (error) {
      removeHolding(annex);
      throw error;
    }
    return annex;
  }

  /** Returns whether anything had been written. */
  private look(files = this.watched): boolean {
    const changed = files.filter((each) =>
      this.attempt(() => {
        const identity = identityOf(each.file);
        if (identity === undefined || identity === each.seenAs) return false;
        const wasWritten = carryLateWrite(each.file, each.note, this.onRescue);
        each.seenAs = identity;
        if (wasWritten) this.announce(each.note);
        return wasWritten;
      }),
    );
    return changed.length > 0;
  }

  /** The change itself is made by now, so what follows it must not make it look failed. */
  private attempt<Result>(act: () => Result): Result | undefined {
    try {
      return act();
    } catch (error) {
      return void console.error(
        `A file that was replaced in ${this.near} could not be followed up: ${messageOf(error)}`,
      );
    }
  }
}
