import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import { isInside, pathOfFileUrl, relativePosix } from '@/platform/files/paths';
import type { Project } from './project';

const THIRD_PARTY = /(^|\/)(node_modules|site-packages)\//;

/** The path from the workspace root of a file that a tool named, if it is one of the workspace's. */
export function workspacePath(project: Project, named: string): string | undefined {
  // Maven writes `/C:/project` on Windows.
  const path = named.replace(/^\/(?=[A-Za-z]:\/)/, '');
  // Cargo names files from the top of its own workspace, which may lie above the crate.
  const candidates = project.upwards().map(({ folder }) => resolve(folder, path));
  const location = candidates.find((candidate) => isInside(project.root, candidate) && existsSync(candidate));
  return location && relativePosix(project.root, location);
}

/** A stack frame gives no sign of where a path with spaces starts, so each possible start is tried. */
function* possiblePaths(text: string): Generator<string> {
  const url = /file:\/\/\S+$/.exec(text)?.[0];
  const named = url && pathOfFileUrl(url);
  if (named) yield named;
  for (const { index } of text.matchAll(/(?<=^|[\s('])\S/g)) yield text.slice(index);
}

/** The first `file:line` in a message or stack trace that is the project's own code. */
export function firstLocation(project: Project, text: string): { file: string; line: number } | undefined {
  for (const row of text.split('\n', 200)) {
    const [, before, line] = /^(.*?\.\w{1,6}):(?:line )?(\d+)/.exec(row.slice(0, 1000)) ?? [];
    for (const path of before ? possiblePaths(before) : []) {
      const file = workspacePath(project, path);
      if (file && !THIRD_PARTY.test(file)) return { file, line: Number(line) };
    }
  }
  return undefined;
}
