import { setTimeout as sleep } from 'node:timers/promises';
import { type Diagnostic, DiagnosticSeverity, ResponseError } from 'vscode-languageserver-protocol';
import { groupBy } from '@shared/groups';
import { oneLine } from '@/platform/text/strings';
import { Document } from './document';
import type { LanguageServer } from './language-server';
import type { Checked, Problem } from './requests';
import { filesHolding } from './uses';

const MAX_DEPENDENTS = 20;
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
  // Opening a file anew is the one thing after which every server sends its diagnostics.
  server.close(document.path);
  const version = server.show(document);
  published.delete(document.path);
  const latest = () => published.get(document.path);
  const isCurrent = (): boolean =>
    latest() !== undefined && (latest()?.version || (server.sendsVersions ? undefined : version)) === version;
  await process.until(isCurrent, signal);
  for (let seen; !server.sendsVersions && seen !== latest(); await sleep(SETTLE_MS, undefined, { signal }))
    seen = latest();
  return latest()?.diagnostics ?? [];
}

async function diagnosticsOf(server: LanguageServer, document: Document, signal: AbortSignal): Promise<Diagnostic[]> {
  const { process } = server;
  const { capabilities, registered } = process;
  if (capabilities.executeCommandProvider?.commands.includes(TSSERVER)) return askTsserver(server, document, signal);
  if (!capabilities.diagnosticProvider && !registered.has('textDocument/diagnostic'))
    return awaitPublished(server, document, signal);
  const parameters = { textDocument: { uri: document.uri } };
  return (await process.request<{ items?: Diagnostic[] }>('textDocument/diagnostic', parameters, signal)).items ?? [];
}

async function check(server: LanguageServer, documents: Document[], signal: AbortSignal): Promise<Checked> {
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

export interface Edited {
  /** Each file's bytes before the edit, in base64. Those of a new file are empty. */
  files: { path: string; before: string; isGone: boolean }[];
  /** The symbols whose declarations changed. The files that name them are checked too. */
  names: string[];
}

/** The errors that an edit brought in: those that the server finds now, and did not with the old texts. */
export async function checkEdit(
  server: LanguageServer,
  { files, names }: Edited,
  signal: AbortSignal,
): Promise<Checked> {
  const edited = files.flatMap(({ path, isGone }) => (isGone ? [] : [path]));
  const extensions = Object.keys(server.launch.documentIds);
  const holding = names.length > 0 ? (await filesHolding(server.root, names, extensions)).paths : [];
  const dependents = holding.filter((path) => !edited.includes(path));
  const paths = [...edited, ...dependents.slice(0, MAX_DEPENDENTS)];
  const now = await checkFiles(server, paths, signal);
  const errors = now.problems.filter(({ severity }) => severity === 'error');
  const unchecked = [...now.unchecked, ...dependents.slice(MAX_DEPENDENTS)];
  if (errors.length === 0) return { problems: [], unchecked };

  const old = new Map(
    files.map(({ path, before }) => [path, new Document(server.root, path, Buffer.from(before, 'base64'))]),
  );
  for (const document of old.values()) server.show(document);
  const faulty = [...new Set(errors.map(({ path }) => path))].flatMap(
    (path) => old.get(path) ?? server.open(path) ?? [],
  );
  const before = await check(server, faulty, signal);
  const kindOf = ({ path, message }: Problem): string => `${path}\0${message}`;
  const known = groupBy(before.problems, kindOf);
  const lineOf = (document: Document | undefined, { line }: Problem) => document?.text.split('\n', line).at(-1);
  const problems = [...groupBy(errors, kindOf)].flatMap(([kind, alike]) => {
    const [{ path }] = alike;
    const earlier = known.get(kind) ?? [];
    if (before.unchecked.includes(path) || alike.length <= earlier.length) return [];
    // Of several with one message, the new ones are those on lines that had none.
    const current = Document.read(server.root, path);
    const oldLines = new Set(earlier.map((problem) => lineOf(old.get(path) ?? current, problem)));
    const fresh = alike.filter((problem) => !oldLines.has(lineOf(current, problem)));
    return fresh.length > 0 ? fresh : alike.slice(earlier.length);
  });
  return { problems, unchecked: [...unchecked, ...before.unchecked] };
}
