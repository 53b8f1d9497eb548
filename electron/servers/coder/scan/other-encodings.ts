import { compareText } from '@/platform/text/strings';
import type { Query } from './query';
import { listFiles } from './scope';

const REMEMBERED_MS = 60_000;
const MAX_REMEMBERED = 100;
const MAX_NAMED = 3;

/** Bytes that cannot stand so in UTF-8, or the switch to wide characters in ISO-2022. */
const NOT_UTF8 = String.raw`(?-u)[\xC0\xC1\xF5-\xFF]|(?:^|[\x00-\x7F]|[\xC2-\xDF][\x80-\xBF])[\x80-\xBF]|(?:[\xC2-\xF4]|[\xE0-\xF4][\x80-\xBF])(?:[^\x80-\xBF]|$)|\x1B\$[@B]`;

const isAscii = (text: string): boolean => !/\P{ASCII}/u.test(text);
/** Whether a pattern has a part that stands for a character outside ASCII too. */
const hasWildcard = (pattern: string): boolean => /\.|\[\^|\\[wWSDpPxuU]/.test(pattern.replace(/\\[^wWSDpPxuU]/g, ''));

type Search = Omit<Parameters<typeof listFiles>[1], 'args'>;

const remembered = new Map<string, { at: number; paths: string[] }>();

async function filesNotUtf8(root: string, search: Search): Promise<string[]> {
  const { paths } = await listFiles(root, { ...search, args: ['--files-with-matches', `--regexp=${NOT_UTF8}`] });
  return paths.sort(compareText);
}

/**
 * Says which files in scope may hold matches that a search in UTF-8 cannot see. That takes a scan of its own, so a
 * search in ASCII that has found something makes do with a recent one.
 */
export async function encodingHint(
  root: string,
  search: Search,
  { query, is_regex, foundAny, inScope }: Query & { foundAny: boolean; inScope(path: string): boolean },
): Promise<string | undefined> {
  if (isAscii(query) && !(is_regex && hasWildcard(query))) return undefined;
  const { scope, glob } = search;
  const key = JSON.stringify([root, scope.include_generated, scope.include_dot_dirs, glob?.base, glob?.name]);
  let known = remembered.get(key);
  if (!known || !foundAny || !isAscii(query) || Date.now() - known.at > REMEMBERED_MS) {
    if (remembered.size >= MAX_REMEMBERED) remembered.clear();
    remembered.set(key, (known = { at: Date.now(), paths: await filesNotUtf8(root, search) }));
  }
  const paths = known.paths.filter(inScope);
  if (paths.length === 0) return undefined;
  const more = paths.length > MAX_NAMED ? ` and ${paths.length - MAX_NAMED} more` : '';
  return (
    `Not UTF-8, so matches there may be missing: ${paths.slice(0, MAX_NAMED).join(', ')}${more}. ` +
    'To search them, pass their encoding, such as windows-1252 or shift_jis.'
  );
}
