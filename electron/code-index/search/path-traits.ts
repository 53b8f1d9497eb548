import { isTestPath } from '@/platform/text/test-paths';
import { anyOf, standsForFolder } from '../languages';
import { stemOf, termsOf, wholeOf, WORD } from '../words/terms';

const ASIDE = anyOf(
  ({ paths }) => paths?.aside,
  /(^|\/)(_?examples?|samples?|demos?|bench(marks?|es)?|vendor|third[_-]?party|deps|compat|legacy|deprecated|generated|docs?_src)\/|[._](pb|pb2|generated|g|designer)\.\w+$/i,
);
const DATA = /\.(json|ya?ml|xml|csv|tsv|toml|ini|html?|po|snap|txt)$|(^|\/)(\.[^/]*|change(log|s)[^/]*|history\.\w+)$/i;
const DECLARATIONS = anyOf(({ paths }) => paths?.declarations);

export type FileRole = 'main' | 'test' | 'aside' | 'declarations';

/** What a file's path says about it. */
export interface PathTraits {
  role: FileRole;
  /** The stems of the words in its name; for an `index.ts` and the like, in its folder's name. */
  nameParts: string[];
  wholeName: string;
  folderTerms: string[];
}

const termsIn = (text: string): string[] => (text.match(WORD) ?? []).flatMap(termsOf);

function roleOf(path: string): FileRole {
  if (isTestPath(path)) return 'test';
  if (ASIDE.test(path) || DATA.test(path)) return 'aside';
  return DECLARATIONS.test(path) ? 'declarations' : 'main';
}

export function traitsOf(path: string): PathTraits {
  const folders = path.split('/');
  let name = folders.pop()?.replace(/(?<=.)\.\w+$/, '') ?? '';
  if (standsForFolder(path)) name = folders.pop() ?? name;
  const wholeName = stemOf(wholeOf(name));
  const parts = termsIn(name);
  return {
    role: roleOf(path),
    nameParts: parts.length > 1 ? parts.filter((part) => part !== wholeName) : parts,
    wholeName,
    folderTerms: termsIn(folders.slice(-2).join(' ')),
  };
}
