import { resolve } from 'node:path';
import { MASK, maskSecrets } from '@shared/mask-secrets';
import { realLocation } from '@/platform/files/confine';
import { maskFile } from '@/platform/secrets/mask-file';
import { isSecretFile } from '@/platform/secrets/secret-files';
import { parseJson } from '@/platform/text/strings';

const MAX_TEXT_LENGTH = 2000;
const MAX_ARGUMENTS_LENGTH = 16_000;
/** A shorter text would match ordinary words of a message. */
const MIN_QUOTED_LENGTH = 4;
const SECRET_NAME = /passw(or)?d|secret|token$|(api|access|private)[_-]?key|authorization/i;
// A refused call is recorded too, so these also know the names that other programs give to arguments.
const PATH_NAME = /(paths?|file|filename|glob)$|^(source|destination)$/i;
const EDIT_NAME = /^(old|new)_?(text|str|string)$|^(pattern|replacement)$/i;
const CHOICE_NAME = /action$|^(tool_name|encoding|permissions|cwd|ref)$/;

const maskText = (text: string): string => maskSecrets(text).text;

/** Masks more than it keeps, so that the cut cannot leave half a secret unrecognised. */
function maskedStart(text: string, mask = maskText): string {
  const masked = mask(text.slice(0, 2 * MAX_TEXT_LENGTH));
  return masked.length > MAX_TEXT_LENGTH ? `${masked.slice(0, MAX_TEXT_LENGTH)}…` : masked;
}

export function maskedEnd(text: string): string {
  const masked = maskText(text).trimEnd();
  return masked.length > MAX_TEXT_LENGTH ? `…${masked.slice(-MAX_TEXT_LENGTH)}` : masked;
}

/** Some clients send a list or an object as JSON text. */
function decoded(name: string, value: unknown): unknown {
  const isPacked = typeof value === 'string' && /^(arguments|edits|env|paths|ranges)$/.test(name);
  return isPacked ? (parseJson(value) ?? value) : value;
}

function pathsIn(given: unknown, name = ''): string[] {
  const value = decoded(name, given);
  if (Array.isArray(value)) return value.flatMap((item) => pathsIn(item, name));
  if (value && typeof value === 'object') return Object.entries(value).flatMap(([key, item]) => pathsIn(item, key));
  return typeof value === 'string' && PATH_NAME.test(name) ? [value] : [];
}

function leadsToSecrets(path: string, root: string | undefined): boolean {
  const holdsSecrets = (location: string): boolean => isSecretFile(location.replaceAll('\\', '/'));
  try {
    return holdsSecrets(path) || (root !== undefined && holdsSecrets(realLocation(resolve(root, path))));
  } catch {
    // The tool cannot open such a path either.
    return false;
  }
}

export interface RecordedArguments {
  json: string;
  /** Masks a message about the call, which may quote what was left out. */
  maskMessage(message: string): string;
}

/** A secret with no name beside it looks like any word, so the place that a text goes to decides whether it is kept. */
export function recordedArguments(rawArguments: unknown, root: string | undefined): RecordedArguments {
  const paths = [...new Set(pathsIn(rawArguments))];
  let isAboutSecrets: boolean | undefined;
  const leftOut: string[] = [];

  function recorded(name: string, text: string): string {
    if (SECRET_NAME.test(name)) return MASK;
    if (!text || PATH_NAME.test(name) || CHOICE_NAME.test(name)) return maskedStart(text);
    isAboutSecrets ??= paths.some((path) => leadsToSecrets(path, root));
    if (isAboutSecrets || (EDIT_NAME.test(name) && !/\s/.test(text.trim()))) {
      leftOut.push(text.trim());
      return isAboutSecrets ? MASK : '(one word, not kept)';
    }
    if (name === 'content') return maskedStart(text, (start) => maskFile(paths[0] ?? '', start).text);
    // A variable's name says whether its value is a secret.
    if (/^[A-Z][A-Z\d_]*$/.test(name)) return maskedStart(`${name}=${text}`).replace(`${name}=`, '');
    return maskedStart(text);
  }

  const json = JSON.stringify(rawArguments ?? {}, function (this: unknown, name, given: unknown) {
    const value = decoded(name, given);
    const keep = (item: unknown): unknown => (typeof item === 'string' ? recorded(name, item) : item);
    // The items of a list go by the name of the list.
    if (Array.isArray(value)) return value.map(keep);
    return Array.isArray(this) ? value : keep(value);
  });
  return {
    json: json.length > MAX_ARGUMENTS_LENGTH ? JSON.stringify({ excerpt: maskedStart(json) }) : json,
    maskMessage: (message) =>
      maskedStart(
        leftOut
          .filter((text) => text.length >= MIN_QUOTED_LENGTH)
          .reduce((rest, text) => rest.replaceAll(text, MASK), message),
      ),
  };
}
