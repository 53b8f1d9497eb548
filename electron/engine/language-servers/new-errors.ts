import { groupBy } from '@shared/groups';
import { check, checksOnRequest } from './diagnostics';
import { Document } from './document';
import type { LanguageServer } from './language-server';
import type { Anchor, Checked, FileEdit, Problem } from './requests';
import { filesHolding } from './uses';

const MAX_DEPENDENTS = { edit: 20, rename: 200 };

interface Change {
  /** The changed files' texts. Where one side lacks a file, it is as on disk. */
  old: Document[];
  now: Document[];
  paths: string[];
  /** The files that hold one of these names are checked too, up to `maxDependents`. */
  names: string[];
  maxDependents: number;
  /** What stays the same in a message if the change only renames what it quotes. */
  gist?(message: string): string;
}

/** The errors that the server finds with the new texts, and not with the old. */
async function compare(server: LanguageServer, change: Change, signal: AbortSignal): Promise<Checked> {
  const { names, maxDependents, gist = (message) => message } = change;
  const extensions = Object.keys(server.launch.documentIds);
  const holding = names.length > 0 ? (await filesHolding(server.root, names, extensions)).paths : [];
  const dependents = holding.filter((path) => !change.paths.includes(path));
  const onDisk = await server.openAll([...change.paths, ...dependents.slice(0, maxDependents)], signal);
  const withTexts = (own: Document[]) => new Map([...onDisk, ...own].map((each) => [each.path, each]));
  const [old, now] = [withTexts(change.old), withTexts(change.now)];

  for (const document of now.values()) server.show(document);
  const after = await check(
    server,
    onDisk.flatMap(({ path }) => now.get(path) ?? []),
    signal,
  );
  const errors = after.problems.filter(({ severity }) => severity === 'error');
  const unchecked = [
    ...after.unchecked,
    ...change.paths.filter((path) => !now.has(path)),
    ...dependents.slice(maxDependents),
  ];
  if (errors.length === 0) return { problems: [], unchecked };

  for (const document of old.values()) server.show(document);
  const faulty = [...new Set(errors.map(({ path }) => path))].flatMap((path) => old.get(path) ?? []);
  const before = await check(server, faulty, signal);
  const kindOf = ({ path, message }: Problem): string => `${path}\0${gist(message)}`;
  const known = groupBy(before.problems, kindOf);
  const lineOf = (texts: Map<string, Document>, { path, line }: Problem) =>
    texts.get(path)?.text.split('\n', line).at(-1);
  const problems = [...groupBy(errors, kindOf)].flatMap(([kind, alike]) => {
    const earlier = known.get(kind) ?? [];
    if (before.unchecked.includes(alike[0].path) || alike.length <= earlier.length) return [];
    // Of several with one message, the new ones are those on lines that had none.
    const oldLines = new Set(earlier.map((problem) => lineOf(old, problem)));
    const fresh = alike.filter((problem) => !oldLines.has(lineOf(now, problem)));
    return fresh.length > 0 ? fresh : alike.slice(earlier.length);
  });
  return { problems, unchecked: [...unchecked, ...before.unchecked] };
}

export interface Edited {
  /** Each file's bytes before the edit, in base64. Those of a new file are empty. */
  files: { path: string; before: string; isGone: boolean }[];
  /** The symbols whose declarations changed. */
  names: string[];
}

/** For an edit that has been written. */
export function checkEdit(server: LanguageServer, { files, names }: Edited, signal: AbortSignal): Promise<Checked> {
  const old = files.map(({ path, before }) => new Document(server.root, path, Buffer.from(before, 'base64')));
  const paths = files.flatMap(({ path, isGone }) => (isGone ? [] : [path]));
  return compare(server, { old, now: [], paths, names, maxDependents: MAX_DEPENDENTS.edit }, signal);
}

/** Tries a rename before it is written. Undefined where the server would judge by the files on disk. */
export async function checkRename(
  server: LanguageServer,
  { name, owner }: Anchor,
  newName: string,
  files: FileEdit[],
  signal: AbortSignal,
): Promise<Checked | undefined> {
  if (!checksOnRequest(server) || files.some(({ movesTo }) => movesTo)) return undefined;
  const now = files.map(({ path, edits }) => {
    const old = server.open(path)?.text ?? '';
    const pieces = edits.map(({ start, text }, index) => old.slice(edits[index - 1]?.end ?? 0, start) + text);
    return new Document(server.root, path, Buffer.from(pieces.join('') + old.slice(edits.at(-1)?.end ?? 0)));
  });
  const [longer = '', shorter = ''] = [name, newName].sort((a, b) => b.length - a.length);
  const gist = (message: string): string => message.replaceAll(longer, '').replaceAll(shorter, '');
  // A type from outside that stops fitting a renamed interface breaks a line that names only the interface.
  const names = owner ? [name, owner] : [name];
  const paths = files.map(({ path }) => path);
  return compare(server, { old: [], now, paths, names, maxDependents: MAX_DEPENDENTS.rename, gist }, signal);
}
