import { setTimeout as sleep } from 'node:timers/promises';
import { type Diagnostic, DiagnosticSeverity, ResponseError } from 'vscode-languageserver-protocol';
import { oneLine } from '@/platform/text/strings';
import type { Document } from './document';
import type { LanguageServer } from './language-server';
import type { Checked, Problem } from './requests';

/** A server that sends diagnostics with no version may follow a first, empty list with the real one. */
const SETTLE_MS = 250;
const TSSERVER = 'typescript.tsserverRequest';

interface TsserverDiagnostic {
  start: { line: number; offset: number };
  text: string;
  category: string;
}

/** typescript-language-server sends its findings in parts, and never says that they are whole. Its compiler does. */
async function askTsserver(server: LanguageServer, { uri }: Document, signal: AbortSignal): Promise<Diagnostic[]> {
  const answers = ['syntacticDiagnosticsSync', 'semanticDiagnosticsSync'].map((request) => {
    const parameters = { command: TSSERVER, arguments: [request, { file: uri }] };
    return server.process.request<{ body?: TsserverDiagnostic[] }>('workspace/executeCommand', parameters, signal);
  });
  return (await Promise.all(answers)).flatMap(({ body }) => {
    if (!body) throw new ResponseError(0, 'It gave no diagnostics.');
    return body.map(({ start: { line, offset }, text, category }) => {
      const start = { line: line - 1, character: offset - 1 };
      return { range: { start, end: start }, message: text, severity: category === 'error' ? 1 : 2 };
    });
  });
}

async function awaitPublished(server: LanguageServer, document: Document, signal: AbortSignal): Promise<Diagnostic[]> {
  const { published, process } = server;
  // Opening a file anew makes any server send them. But closing it makes some send an empty list, and only a version
  // tells that from the real one.
  if (server.sendsVersions) server.close(document.path);
  const version = server.show(document, { evenIfKnown: true });
  published.delete(document.path);
  const latest = () => published.get(document.path);
  const isCurrent = (): boolean =>
    latest() !== undefined && (latest()?.version || (server.sendsVersions ? undefined : version)) === version;
  await process.until(isCurrent, signal);
  for (let seen; !server.sendsVersions && seen !== latest(); await sleep(SETTLE_MS, undefined, { signal }))
    seen = latest();
  return latest()?.diagnostics ?? [];
}

const hasTsserver = ({ process }: LanguageServer) =>
  process.capabilities.executeCommandProvider?.commands.includes(TSSERVER);

/** Whether it answers a request for diagnostics, rather than sending them when it sees fit. */
export const checksOnRequest = (server: LanguageServer): boolean =>
  Boolean(
    hasTsserver(server) ||
    server.process.capabilities.diagnosticProvider ||
    server.process.registered.has('textDocument/diagnostic'),
  );

async function diagnosticsOf(server: LanguageServer, document: Document, signal: AbortSignal): Promise<Diagnostic[]> {
  const { process } = server;
  if (hasTsserver(server)) return askTsserver(server, document, signal);
  if (!checksOnRequest(server)) return awaitPublished(server, document, signal);
  const parameters = { textDocument: { uri: document.uri } };
  return (await process.request<{ items?: Diagnostic[] }>('textDocument/diagnostic', parameters, signal)).items ?? [];
}

export async function check(server: LanguageServer, documents: Document[], signal: AbortSignal): Promise<Checked> {
  const unchecked: string[] = [];
  const found = documents.map(async (document) => {
    const diagnostics = await diagnosticsOf(server, document, signal).catch((error: unknown) => {
      if (!signal.aborted && !(error instanceof ResponseError)) throw error;
      unchecked.push(document.path);
      return [];
    });
    return diagnostics
      .filter(({ severity = DiagnosticSeverity.Error }) => severity <= DiagnosticSeverity.Warning)
      .map(({ range, severity, message }): Problem => ({
        ...server.placeOf(document.uri, range.start),
        severity: severity === DiagnosticSeverity.Warning ? 'warning' : 'error',
        message: oneLine(typeof message === 'string' ? message : message.value),
      }));
  });
  return { problems: (await Promise.all(found)).flat(), unchecked };
}

export async function checkFiles(server: LanguageServer, paths: string[], signal: AbortSignal): Promise<Checked> {
  const documents = await server.openAll(paths, signal);
  const { problems, unchecked } = await check(server, documents, signal);
  const unread = paths.filter((path) => !documents.some((document) => document.path === path));
  return { problems, unchecked: [...unchecked, ...unread] };
}
