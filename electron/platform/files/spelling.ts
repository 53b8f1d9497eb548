import { existsSync, readdirSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';

const ASCII = /^[\t-~]*$/;

/** One spelling for `é` as a single character and as `e` with an accent, which look the same. */
export const composed = (text: string): string => (ASCII.test(text) ? text : text.normalize('NFC'));

/** `location` with each name that exists only in another Unicode spelling replaced by that one. */
export function asSpeltOnDisk(location: string): string {
  if (ASCII.test(location) || existsSync(location) || dirname(location) === location) return location;
  const [folder, name] = [asSpeltOnDisk(dirname(location)), basename(location)];
  try {
    const alike = ASCII.test(name) ? [] : readdirSync(folder).filter((each) => composed(each) === composed(name));
    return join(folder, alike.includes(name) ? name : (alike[0] ?? name));
  } catch {
    // The caller meets the same error, and can say more about it.
    return join(folder, name);
  }
}
