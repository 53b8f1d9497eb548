import { AGENT_NAME, canonicalAgent } from '@shared/agent-names';
import { DeckhandError } from '@shared/errors';
import { maskSecrets } from '@shared/mask-secrets';
import { type Handoff, TEXT_FIELDS, type TextField } from '@shared/memory';

const MAX_FIELD_BYTES = 16_384;
const MAX_CHANGED_FILES = 100;

/** Control characters, and the marks that make text show in another order than it is read. */
const UNPRINTABLE = /(?![\t\n])[\p{Cc}\u202A-\u202E\u2066-\u2069\uFEFF]/gu;

type Content = Pick<Handoff, TextField | 'agent' | 'git_branch' | 'changed_files'>;

const printable = (raw: string): string => raw.replace(/\r\n?|[\u2028\u2029]/g, '\n').replace(UNPRINTABLE, '');

/** A file's name as it may be shown. */
export const cleanPath = (path: string): string => maskSecrets(printable(path)).text.replace(/\n/g, ' ');

/** What may be stored of a handoff. Everything that is saved or imported passes through here. */
export function cleanContent(content: Content): Content & { redactions: number } {
  let redactions = 0;
  function clean(raw: string): string {
    const { text, count } = maskSecrets(printable(raw));
    redactions += count;
    return text.trim();
  }

  const tooLong = TEXT_FIELDS.find((field) => Buffer.byteLength(content[field]) > MAX_FIELD_BYTES);
  if (tooLong) {
    throw new DeckhandError('field_too_long', `${tooLong} is over 16,384 bytes.`, 'Shorten it and save again.');
  }
  if (!AGENT_NAME.test(content.agent)) {
    throw new DeckhandError(
      'invalid_agent',
      'agent must be 1 to 64 letters, digits, spaces or _.:/@+-',
      'Use a plain name, such as claude-code.',
    );
  }
  const summary = clean(content.summary);
  if (!summary) {
    throw new DeckhandError('empty_summary', 'summary is blank.', 'Say what was done and where the work stands.');
  }
  return {
    summary,
    next_actions: clean(content.next_actions),
    stack: clean(content.stack),
    agent: canonicalAgent(clean(content.agent).replace(/[[\]]/g, '')),
    git_branch: content.git_branch && clean(content.git_branch),
    changed_files: content.changed_files.slice(0, MAX_CHANGED_FILES).map((path) => clean(path).replace(/\n/g, ' ')),
    redactions,
  };
}
