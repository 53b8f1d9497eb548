import { posix } from 'node:path';
import { stringify } from 'yaml';
import { maskSecrets } from '@shared/mask-secrets';
import type { Place } from '@/code-index/language-kit/text-file';
import { fingerprint, sealed } from '@/platform/text/seal';
import { fenceFor } from '@/platform/text/strings';
import type { Block, Claim, Section } from '../documents/section';
import { code, quote } from '../documents/wording';
import type { Document } from '../documents/writers/write-documents';

export interface RenderOptions {
  project: string;
  audience: 'human' | 'ai';
  /** The output folder, relative to the root. */
  output: string;
}

const citationOf = ({ path, line }: Place): string => `${path}:${line}`;

function cite(place: Place, { audience, output }: RenderOptions): string {
  const label = code(citationOf(place), Infinity);
  if (audience === 'ai') return label;
  const steps = posix.relative(`/${output}`, `/${place.path}`).split('/');
  const target = steps.map(encodeURIComponent).join('/').replaceAll('(', '%28').replaceAll(')', '%29');
  return `[${label}](${target}#L${place.line})`;
}

function renderClaim({ text, at, also, placeFirst }: Claim, options: RenderOptions): string {
  const citations = [at, also].flatMap((place) => (place ? cite(place, options) : [])).join(', ');
  return (placeFirst ? [citations, text] : [text, citations]).filter(Boolean).join(' — ');
}

function renderList(claims: Claim[], options: RenderOptions, indent = ''): string[] {
  return claims.flatMap((item) => [
    `${indent}- ${renderClaim(item, options)}`,
    ...renderList(item.details ?? [], options, `${indent}  `),
  ]);
}

function renderBlock(block: Block, options: RenderOptions): string {
  if ('paragraph' in block) return renderClaim(block.paragraph, options);
  if ('list' in block) return renderList(block.list, options).join('\n');
  const fence = fenceFor(block.code, 3);
  return `${fence}${block.language}\n${maskSecrets(block.code).text}\n${fence}`;
}

function renderSections(sections: Section[], options: RenderOptions): string {
  return sections
    .flatMap(({ heading, blocks }) => [`## ${heading}`, ...blocks.map((block) => renderBlock(block, options))])
    .join('\n\n');
}

function structured(sections: Section[]): string {
  const placesIn = (claims: Claim[]): string[] =>
    claims.flatMap(({ at, details = [] }) => [...(at ? [citationOf(at)] : []), ...placesIn(details)]);
  const outline = sections.map(({ heading, blocks }) => ({
    heading,
    sources: [
      ...new Set(
        blocks.flatMap((block) =>
          placesIn('list' in block ? block.list : 'paragraph' in block ? [block.paragraph] : []),
        ),
      ),
    ],
  }));
  return `<!-- ai:structured -->\n\`\`\`yaml\n${stringify({ sections: outline })}\`\`\`\n<!-- /ai:structured -->`;
}

function statusOf(explained: Document['explained']): object {
  if (!explained) return { status: 'static-only' };
  const { model, used, failed } = explained;
  const isPartial = Object.keys(failed).length > 0;
  return {
    status: isPartial ? 'partial' : 'complete',
    model: JSON.stringify(model),
    ai_rounds_used: JSON.stringify(used),
    ...(isPartial && { ai_rounds_failed: JSON.stringify(failed) }),
  };
}

/** The text of a document's file. It holds no date and no version, so the same source always gives the same bytes. */
export function renderDocument({ id, title, category, sections, explained }: Document, options: RenderOptions): string {
  const fields = {
    title,
    document_id: id,
    category,
    project: JSON.stringify(maskSecrets(options.project).text),
    audience: options.audience,
    ...statusOf(explained),
    source_hash: fingerprint(
      renderSections(
        sections.filter(({ fromHistory }) => !fromHistory),
        { ...options, audience: 'ai' },
      ),
    ),
  };
  const frontMatter = Object.entries(fields)
    .map(([key, value]) => `${key}: ${value}\n`)
    .join('');
  const body = [
    `# ${quote(options.project)}: ${title}`,
    renderSections(explained?.sections ?? sections, options),
    options.audience === 'ai' && structured(explained?.sections ?? sections),
    category !== 'index' && '[All documents](00-INDEX.md)',
  ];
  return sealed(`---\n${frontMatter}content_hash: {seal}\n---\n\n${body.filter(Boolean).join('\n\n')}\n`);
}
