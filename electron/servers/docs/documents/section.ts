import type { Place } from '@/code-index/language-kit/text-file';

/** One statement in Markdown, and the place that shows it. */
export interface Claim {
  text: string;
  at?: Place;
  also?: Place;
  /** The claim is about the file itself, so its place is shown first. */
  placeFirst?: boolean;
  details?: Claim[];
}

export type Block = { paragraph: Claim } | { list: Claim[] } | { code: string; language: string };

export interface Section {
  heading: string;
  blocks: Block[];
  /** Drawn from git history. Every commit moves it, so it does not make a document stale. */
  fromHistory?: boolean;
}

type Part = Block | undefined | false;

export const claim = (text: string, at?: Place, details?: Claim[]): Claim => ({
  text,
  at: at && { path: at.path, line: at.line },
  details,
});

export const aboutFile = (at: Place, text = ''): Claim => ({ ...claim(text, at), placeFirst: true });

export const paragraph = (text: string, at?: Place): Block => ({ paragraph: claim(text, at) });

/** The first `limit` claims, and a last one that counts the rest. */
export function firstOf(claims: Claim[], limit: number): Claim[] {
  return claims.length > limit + 1 ? [...claims.slice(0, limit), claim(`and ${claims.length - limit} more`)] : claims;
}

/** A list under its introduction, or nothing at all if there are no claims. */
export function list(claims: Claim[], limit: number, introduction?: string): Block[] {
  if (claims.length === 0) return [];
  const distinct = [
    ...new Map(claims.map((item) => [`${item.text} ${item.at?.path}:${item.at?.line}`, item])).values(),
  ];
  return [...(introduction ? [paragraph(introduction)] : []), { list: firstOf(distinct, limit) }];
}

/** A section with no blocks is left out of its document. */
export function section(heading: string, ...parts: (Part | Part[])[]): Section {
  return { heading, blocks: parts.flat().filter((part): part is Block => Boolean(part)) };
}

export const fromHistory = (made: Section): Section => ({ ...made, fromHistory: true });

/** For a section whose emptiness is itself worth knowing. */
export function orElse(made: Section, nothing: string): Section {
  return made.blocks.length > 0 ? made : { ...made, blocks: [paragraph(nothing)] };
}
