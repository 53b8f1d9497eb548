import { execFile } from 'node:child_process';
import { readdirSync } from 'node:fs';
import { win32 } from 'node:path';
import { promisify } from 'node:util';
import { linuxStatus, readProcessFile } from './linux-process';

export interface ProcessRow {
  pid: number;
  parent: number;
  /** POSIX: its process group. */
  group?: number;
  /** Windows: when it started, in milliseconds since 1970. */
  startedAt?: number;
  /** POSIX: whether it inherited the mark that was looked for. */
  marked?: boolean;
}

/** Linux: when this process started, on the clock that `listProcesses` compares with. */
export const ownStartTick = (): number => (process.platform === 'linux' ? linuxStatus(process.pid).tick : 0);

function linuxProcesses(mark: string, sinceTick: number): ProcessRow[] {
  const rows = readdirSync('/proc')
    .map(Number)
    .filter(Boolean)
    .map(linuxStatus)
    .filter(({ alive, tick }) => alive && tick >= sinceTick);
  const recent = new Set(rows.filter(({ tick }) => tick > sinceTick).map(({ pid }) => pid));
  // Only a process that was orphaned since then can need the mark: the others are found through their parents.
  return rows.map((row) => ({
    ...row,
    marked: !recent.has(row.parent) && readProcessFile(row.pid, 'environ').includes(mark),
  }));
}

/** Reads `ps`, whose last column holds the command and then its environment. */
export function parsePs(listing: string, mark: string): ProcessRow[] {
  return [...listing.matchAll(/^ *(\d+) +(\d+) +(\d+) +[^Z\s]\S* (.*)$/gm)].map(([, pid, parent, group, rest]) => ({
    pid: Number(pid),
    parent: Number(parent),
    group: Number(group),
    marked: rest?.includes(mark),
  }));
}

/** Under a PowerShell 7 terminal the inherited module path leads to modules that Windows PowerShell cannot load. */
const WINDOWS_LISTING = `$env:PSModulePath = $PSHOME + '\\Modules'
Get-CimInstance Win32_Process | Where-Object CreationDate | ForEach-Object {
  '{0} {1} {2}' -f $_.ProcessId, $_.ParentProcessId, ([DateTimeOffset]$_.CreationDate).ToUnixTimeMilliseconds() }`;

export function parseWindowsListing(listing: string): ProcessRow[] {
  return [...listing.matchAll(/^(\d+) (\d+) (\d+)/gm)].map(([, pid, parent, startedAt]) => ({
    pid: Number(pid),
    parent: Number(parent),
    startedAt: Number(startedAt),
  }));
}

async function outputOf(file: string, args: string[]): Promise<string> {
  const options = { maxBuffer: 256 * 1024 * 1024, timeout: 15_000, windowsHide: true };
  return (await promisify(execFile)(file, args, options)).stdout;
}

/** The running processes, zombies left out. */
export async function listProcesses(mark: string, sinceTick: number): Promise<ProcessRow[]> {
  if (process.platform === 'linux') return linuxProcesses(mark, sinceTick);
  if (process.platform !== 'win32') {
    return parsePs(await outputOf('/bin/ps', ['-xEww', '-o', 'pid=,ppid=,pgid=,stat=,command=']), mark);
  }
  const system = win32.join(process.env.SystemRoot ?? 'C:\\Windows', 'System32');
  const powershell = win32.join(system, 'WindowsPowerShell', 'v1.0', 'powershell.exe');
  return parseWindowsListing(
    await outputOf(powershell, ['-NoProfile', '-NonInteractive', '-Command', WINDOWS_LISTING]),
  );
}
