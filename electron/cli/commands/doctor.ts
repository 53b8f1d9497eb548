import { siteKey, siteOf } from '@shared/contract/client-sites';
import type { ChangeRequest } from '@shared/contract/clients';
import { describeError, type ErrorInfo } from '@shared/errors';
import { applyChange, previewChanges } from '@/clients/changes';
import { diagnose, type Diagnosis } from '@/clients/diagnose';
import { clientStatus, clientStatuses } from '@/clients/status';
import { print, printJson } from '../terminal/output';
import { confirm } from '../terminal/prompt';
import { describePreview, requireSqlite } from './client-changes';

interface DoctorOptions {
  fix?: boolean;
  yes?: boolean;
  json?: boolean;
}

type Finding = Diagnosis & { repaired?: boolean };

/** Returns the findings with each repairable client repaired and checked again. */
async function repair(findings: Finding[], { yes, json }: DoctorOptions): Promise<Finding[]> {
  const requests = findings
    .filter(({ repairable }) => repairable)
    .map((site): ChangeRequest => ({ ...siteOf(site), action: 'connect' }));
  const previews = previewChanges(requests);
  const output = json ? process.stderr : process.stdout;
  for (const preview of previews) if (!preview.error) output.write(`${describePreview(preview)}\n`);
  if (requests.length === 0 || !(yes || (await confirm('Make these changes?')))) return findings;

  const failures = new Map<string, ErrorInfo | undefined>();
  for (const [index, request] of requests.entries()) {
    const { fingerprint, error } = previews[index] ?? {};
    try {
      if (fingerprint) applyChange(request, fingerprint);
      else failures.set(siteKey(request), error);
    } catch (failure) {
      failures.set(siteKey(request), describeError(failure));
    }
  }
  return Promise.all(
    findings.map(async (finding) => {
      if (failures.has(siteKey(finding))) return { ...finding, error: failures.get(siteKey(finding)) };
      return finding.repairable ? { ...(await diagnose(clientStatus(finding))), repaired: true } : finding;
    }),
  );
}

function withSqliteChecked(finding: Finding): Finding {
  try {
    if (finding.result === 'connected') requireSqlite();
    return finding;
  } catch (error) {
    return { ...finding, result: 'broken', error: describeError(error) };
  }
}

function describe({ id, name, result, handshake, error, repaired }: Finding): string {
  const heading = `${result.padEnd(14)} ${name}${repaired ? ' (repaired)' : ''}`;
  if (error) return [heading, error.message, error.action].join(`\n${' '.repeat(15)}`);
  if (handshake) return `${heading}: ${handshake.tools} tools in ${handshake.milliseconds} ms`;
  return `${heading}: run \`deckhand setup --client ${id}\``;
}

export async function doctor(options: DoctorOptions): Promise<void> {
  const found = await Promise.all(
    clientStatuses()
      .filter(({ detected }) => detected)
      .map(diagnose),
  );
  const clients = (options.fix ? await repair(found, options) : found).map(withSqliteChecked);
  const ok = clients.every(({ error }) => !error);
  if (!ok) process.exitCode = 1;
  if (options.json) return printJson({ ok, clients });
  print(clients.map(describe).join('\n') || 'No MCP client was found.');
}
