import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';

export const NOTICES_FILE = 'THIRD-PARTY-NOTICES.txt';

const PACKAGE_FOLDER = /^.*[/\\]node_modules[/\\](@[^/\\]+[/\\])?[^/\\]+/;
const NOTICE_NAME = /^(licen[cs]e|copying|notice|third.?party.?notices?)\b(?!.*\.[cm]?[jt]s$)/i;

/** What ships from these packages is another's work, whose notice they leave out. */
const REPACKAGED = new Map([
  [
    '@repomix/tree-sitter-wasms',
    'tree-sitter-swift.wasm is built from https://github.com/alex-pinkus/tree-sitter-swift\n' +
      'Copyright (c) 2021 alex-pinkus, under the MIT License: https://spdx.org/licenses/MIT',
  ],
]);

/** @param {string} folder */
function noticeOf(folder) {
  const { name, version, license, author, homepage, repository } = JSON.parse(
    readFileSync(join(folder, 'package.json'), 'utf8'),
  );
  const texts = readdirSync(folder, { withFileTypes: true })
    .filter((entry) => entry.isFile() && NOTICE_NAME.test(entry.name))
    .map((entry) => readFileSync(join(folder, entry.name), 'utf8').trim());
  if (texts.length === 0 && !license) throw new Error(`${name} names no licence, so it cannot be shipped.`);
  const source = homepage ?? repository?.url ?? repository;
  const heading = [`${name} ${version}`, license, author?.name ?? author, source, REPACKAGED.get(name)]
    .filter(Boolean)
    .join('\n');
  const body =
    texts.join('\n\n') || `The package holds no licence text. Its terms: https://spdx.org/licenses/${license}`;
  return `${heading}\n\n${body}\n\n${'-'.repeat(80)}\n`;
}

/**
 * The licence notices of every package that one of `files` belongs to.
 * @param {string[]} files
 */
export function noticesOf(files) {
  const folders = new Set(files.flatMap((file) => PACKAGE_FOLDER.exec(file.replace(/^\0/, ''))?.[0] ?? []));
  return [...new Set([...folders].map(noticeOf))].sort().join('\n');
}

/**
 * The files whose code went into the results of a build.
 * @param {unknown[]} results
 */
export function bundledFiles(results) {
  const outputs = /** @type {import('rolldown').RolldownOutput[]} */ (results.flat());
  return outputs.flatMap(({ output }) => output.flatMap((file) => (file.type === 'chunk' ? file.moduleIds : [])));
}
