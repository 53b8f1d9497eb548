import * as fs from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import { messageOf } from '@shared/errors';
import { parseJson } from '../text/strings';
import { unless } from './in-place';
import { carryLateWrite, type Displaced, type OnRescue } from './late-writes';
import { identityOf } from './open-file';
import { dataPath } from './paths';
import { hasEnded } from './text-files';

const NOTES = 'notes.jsonl';
const SWEEP_EVERY_MS = 1000;

/** What a slot may hold. The `staged` file is ours, and is there before a swap and after one that was taken back. */
export interface SlotNote extends Displaced {
  slot: string;
  staged?: string | undefined;
}

/** All that another process needs to clear up, should this one be killed. */
type Note = SlotNote | { annex: string };

export const holdingFolder = (id: string): string => dataPath('holding', `${process.pid}-${id}`);

export function addNote(folder: string, note: Note): void {
  fs.mkdirSync(folder, { recursive: true, mode: 0o700 });
  // The folder is renamed when another process takes it over.
  const stored = 'slot' in note && dirname(note.slot) === folder ? { ...note, slot: basename(note.slot) } : note;
  fs.appendFileSync(join(folder, NOTES), `${JSON.stringify(stored)}\n`);
}

/** The files go first, so that a kill cannot leave one without its notes or its `.gitignore`. */
export function removeHolding(folder: string): void {
  const options = { recursive: true, force: true, maxRetries: 3 };
  const slots = fs.existsSync(folder) ? fs.readdirSync(folder).filter((name) => /^\d+$/.test(name)) : [];
  for (const slot of slots) fs.rmSync(join(folder, slot), options);
  fs.rmSync(folder, options);
}

function displacedIn({ slot, staged, location, known, successor }: SlotNote): Displaced {
  const isStaged = staged !== undefined && identityOf(slot, { withTime: false }) === staged;
  return isStaged && successor ? { location, known: successor, successor: known } : { location, known, successor };
}

function clearUp(folder: string, onRescue: OnRescue): void {
  const lines = fs.existsSync(join(folder, NOTES)) ? fs.readFileSync(join(folder, NOTES), 'utf8').split('\n') : [];
  const notes = lines.flatMap((line) => (parseJson(line) as Note | undefined) ?? []);
  const latest = new Map(notes.flatMap((note) => ('slot' in note ? [[note.slot, note]] : [])));
  for (const note of latest.values()) {
    const slot = resolve(folder, note.slot);
    const isFile = fs.lstatSync(slot, { throwIfNoEntry: false })?.isFile();
    if (isFile) carryLateWrite(slot, displacedIn({ ...note, slot }), onRescue);
  }
  for (const note of notes) if ('annex' in note) removeHolding(note.annex);
  removeHolding(folder);
}

let sweptAt = -Infinity;

/**
 * Clears up after killed processes: saves that they had displaced go back, and their copies are deleted.
 * A process can look alive for a while after its death, so a caller that knows better names the `deadLabel`.
 */
export function clearAbandonedHoldings(onRescue: OnRescue, deadLabel?: string): void {
  if (!deadLabel && performance.now() - sweptAt < SWEEP_EVERY_MS) return;
  sweptAt = performance.now();
  const parent = dataPath('holding');
  const names = fs.existsSync(parent) ? fs.readdirSync(parent) : [];
  for (const name of names.filter((each) => each.endsWith(`.${deadLabel}`) || hasEnded(Number.parseInt(each)))) {
    const [abandoned, claim] = [join(parent, name), holdingFolder(crypto.randomUUID())];
    try {
      // Only one process can take the folder over, so that nothing is brought back twice.
      if (unless(['ENOENT'], () => fs.renameSync(abandoned, claim))) clearUp(claim, onRescue);
    } catch (error) {
      console.error(`${abandoned} could not be cleared: ${messageOf(error)}`);
    }
  }
}
