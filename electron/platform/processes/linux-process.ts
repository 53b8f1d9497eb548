import { readFileSync } from 'node:fs';

export function readProcessFile(pid: number | string, name: string): string {
  try {
    return readFileSync(`/proc/${pid}/${name}`, 'latin1');
  } catch {
    // It has just ended, or is another user's.
    return '';
  }
}

export function linuxStatus(pid: number) {
  const stat = readProcessFile(pid, 'stat');
  const fields = stat.slice(stat.lastIndexOf(')') + 2).split(' ');
  const alive = stat !== '' && fields[0] !== 'Z';
  const name = stat.slice(stat.indexOf('(') + 1, stat.lastIndexOf(')'));
  return { pid, name, parent: Number(fields[1]), group: Number(fields[2]), tick: Number(fields[19]), alive };
}
