import { existsSync } from 'node:fs';
import { basename, dirname, extname, join } from 'node:path';
import { groupBy } from '@shared/groups';
import { lazy } from '@shared/lazy';
import type { ServerChoice } from '@/code-index/language-kit/server-rules';
import { languageOf, LANGUAGES } from '@/code-index/languages';
import type { ServerKey } from '@/engine/language-servers/requests';
import { readSettings, settingsPath } from '@/platform/config/settings';
import { ancestors, isInside } from '@/platform/files/paths';

/** With every extension that it reads among its `documentIds`. */
export type Choice = ServerChoice & { documentIds: Record<string, string> };

const described = lazy((): Choice[] =>
  [...groupBy(LANGUAGES, ({ server }) => server)].flatMap(([server, languages]) => {
    const ids = languages.flatMap(({ id, extensions }) => extensions.map((extension) => [extension, id]));
    return server ? [{ ...server, documentIds: { ...Object.fromEntries(ids), ...server.documentIds } }] : [];
  }),
);

/** Only the user's own settings can add a server, never a file of the project. */
function fromSettings(): Choice[] {
  return (readSettings().languageServers ?? []).map(({ command, extensions, languageId, projectFiles, ...rules }) => {
    const [program, ...args] = command;
    const plain = extensions.map((extension) => extension.replace('.', '').toLowerCase());
    return {
      languages: plain.map((extension) => `.${extension}`).join(', '),
      install: `Install ${program}, or correct languageServers in ${settingsPath()}`,
      projectFiles,
      documentIds: Object.fromEntries(plain.map((each) => [each, languageId ?? languageOf(`.${each}`)?.id ?? each])),
      servers: [{ ...rules, name: basename(program), programs: [program], args }],
    };
  });
}

export const allChoices = (): Choice[] => [...fromSettings(), ...described()];

export function choiceFor(path: string, choices = allChoices()): Choice | undefined {
  const extension = extname(path).slice(1).toLowerCase();
  return choices.find(({ documentIds }) => Object.hasOwn(documentIds, extension));
}

export function keyFor(root: string, path: string, { languages, projectFiles = [] }: Choice): ServerKey {
  const folders = [...ancestors(dirname(join(root, path)))].filter((folder) => isInside(root, folder));
  const project = folders.findLast((folder) => projectFiles.some((name) => existsSync(join(folder, name))));
  return { languages, folder: project ?? root };
}

/** The files that have a server, by server. */
export function byServer<File extends { path: string }>(root: string, files: File[]): [File, ...File[]][] {
  const choices = allChoices();
  const groups = groupBy(files, ({ path }) => {
    const choice = choiceFor(path, choices);
    return choice && JSON.stringify(keyFor(root, path, choice));
  });
  return [...groups].flatMap(([key, group]) => (key ? [group] : []));
}
