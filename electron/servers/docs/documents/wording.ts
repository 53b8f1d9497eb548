import { maskSecrets } from '@shared/mask-secrets';
import { fenceFor } from '@/platform/text/strings';

// Everything taken from a repository passes through `code` or `quote`, so it stays text and holds no secret.

function oneLine(text: string, limit: number): string {
  const flat = maskSecrets(text)
    .text.replace(/[\s\p{Cc}]+/gu, ' ')
    .trim();
  return flat.length <= limit ? flat : `${flat.slice(0, limit).replace(/\s+\S{0,30}$|\p{Cs}$/u, '')}…`;
}

export function code(text: string, limit = 200): string {
  const flat = oneLine(text, limit);
  const fence = fenceFor(flat, 1);
  return fence.length > 1 || !flat ? `${fence} ${flat} ${fence}` : fence + flat + fence;
}

/** The project's own words, cut at a sentence if they are too long. */
export function quote(text: string, limit = 220): string {
  const flat = oneLine(text.replace(/``/g, '`'), Infinity);
  const sentences = flat.length > limit ? /^.{30,}(?<!e\.g|i\.e)[.!?。](?=\s)/.exec(flat.slice(0, limit))?.[0] : flat;
  return oneLine(sentences ?? flat, limit).replace(/`[^`]+`|[\\`*<[\]]|(?<!\w)_|^[#>+~-]/g, (found) =>
    found.length > 1 ? found : `\\${found}`,
  );
}

/** "a, b and 3 more". */
export function series(items: string[], limit = 6): string {
  const shown = items.length > limit + 1 ? [...items.slice(0, limit), `${items.length - limit} more`] : items;
  return shown.length > 1 ? `${shown.slice(0, -1).join(', ')} and ${shown.at(-1)}` : (shown[0] ?? '');
}

export const codeSeries = (items: string[], limit?: number): string =>
  series(
    [...new Set(items)].map((item) => code(item)),
    limit,
  );

/** "subject: the project's words about it", or the subject alone. */
export const described = (subject: string, words: string | undefined, limit?: number): string =>
  words ? `${subject}: ${quote(words, limit)}` : subject;
