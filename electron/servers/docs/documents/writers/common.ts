import { groupBy } from '@shared/groups';
import type { Definition } from '@/code-index/facts/outline';
import type { Place } from '@/code-index/language-kit/text-file';
import type { Project } from '../../analysis/project';
import type { SourceFile } from '../../analysis/source-files';
import { findTasks, type Task } from '../../analysis/tasks';
import { type Claim, claim } from '../section';
import { code, described } from '../wording';

export const topOf = (path: string): Place => ({ path, line: 1 });

export const folderName = (folder: string): string => (folder === '.' ? 'the root folder' : code(`${folder}/`));

export function largestFirst<Key, Item>(groups: Map<Key, [Item, ...Item[]]>): [Key, [Item, ...Item[]]][] {
  return [...groups].toSorted((a, b) => b[1].length - a[1].length);
}

export function languagesOf(files: SourceFile[]): [string, SourceFile[]][] {
  return largestFirst(
    groupBy(
      files.filter(({ language }) => language),
      ({ language = '' }) => language,
    ),
  );
}

/** `variants` are the likes of `test:watch`; without them, they are shown only if there is no plain task. */
export function taskClaims(project: Project, purpose: Task['purpose'], { variants = true } = {}): Claim[] {
  const tasks = findTasks(project).filter((task) => task.purpose === purpose);
  const plain = tasks.filter(({ command }) => variants || !/(run|make|just) \w+[:_-]/.test(command));
  return (plain.length > 0 ? plain : tasks).map((task) => {
    const where = task.folder === '.' ? '' : ` in ${folderName(task.folder)}`;
    return claim(`${code(task.command)}${where}${task.body ? ` runs ${code(task.body, 100)}` : ''}`, task);
  });
}

export const definitionClaim = (definition: Definition & Place): Claim =>
  claim(described(`${code(definition.name)} (${definition.kind})`, definition.doc, 160), definition);

/** A claim for the first file that matches each pattern of a table. */
export function recognised(project: Project, table: [label: string, path: RegExp][]): Claim[] {
  return table.flatMap(([label, pattern]) => {
    const [path] = project.repository.matching(pattern).toSorted((a, b) => a.length - b.length);
    return path ? [claim(label, topOf(path))] : [];
  });
}
