import { isInFlight } from '@shared/jobs';
import { projectFolder } from '@/platform/project-files/project-roots';
import { cancelJob, jobLog, recentJobs, requireJob } from '@/servers/host/jobs/job-store';
import { print, printable, printJson } from '../terminal/output';

const LISTED_JOBS = 20;

const jobHere = (id: string) => requireJob(projectFolder('.'), id);

export function list({ json }: { json?: boolean }): void {
  const jobs = recentJobs(projectFolder('.'), LISTED_JOBS);
  if (json) return printJson({ ok: true, jobs });
  for (const { id, target, state, percent, summary } of jobs)
    print(printable(`${id}  ${target}  ${state} ${percent}%  ${summary}`));
  if (jobs.length === 0) print('This project has had no jobs.');
}

export function log(id: string): void {
  for (const { at, text } of jobLog(jobHere(id).id)) print(printable(`${at}  ${text}`));
}

export function cancel(id: string): void {
  const before = jobHere(id);
  if (!isInFlight(before)) return print(`Nothing to cancel: the job has already ${before.state}.`);
  cancelJob(before.id, 'the command line');
  const { state, summary } = jobHere(id);
  print(`${state}: ${summary}`);
}
