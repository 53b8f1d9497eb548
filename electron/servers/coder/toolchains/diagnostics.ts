import { resolve } from 'node:path';
import { plural } from '@shared/plural';
import type { Shortfall } from '@shared/shortfall';
import { excerpt } from '@/platform/text/excerpt';
import { fitting } from '../common/reply-size';
import type { Project } from './recipes/project';
import { workspacePath } from './recipes/source-locations';

export interface Diagnostic {
  file?: string;
  line?: number;
  column?: number;
  severity: 'error' | 'warning';
  code?: string;
  message: string;
}

const MAX_LINE_LENGTH = 2000;
const LIST_BUDGET = 16_000;

/** A script or make target can call any tool, so every format is tried on every line; the first that fits counts. */
const FORMATS = [
  // GitHub annotations: Biome
  /^::(?<severity>\w+) title=(?<code>[^,]*),file=(?<file>.+?),line=(?<line>\d+),.*?col=(?<column>\d+).*?::(?<message>.*)/,
  // Maven
  /^\[(?<severity>ERROR|WARNING)\] (?<file>.+?):\[(?<line>\d+),(?<column>\d+)\] (?<message>.*)/,
  // Prettier
  /^\[(?<severity>error)\] (?<file>.+?): (?<message>.*) \((?<line>\d+):(?<column>\d+)\)$/,
  // Ruff's formatter
  /^(?<severity>error): Failed to parse (?<file>.+?):(?<line>\d+):(?<column>\d+): (?<message>.*)/,
  // Black, and its older form
  /^(?<severity>error): (?<message>cannot parse): (?<file>.+?):(?<line>\d+):(?<column>\d+)/,
  /^(?<severity>error): cannot format (?<file>.+?): (?<message>Cannot parse).*?: (?<line>\d+):(?<column>\d+)/,
  // tsc and MSBuild
  /^\s*(?<file>\S.*?)(?:\((?<line>\d+),(?<column>\d+)[\d,]*\))? ?: (?<severity>error|warning) (?<code>[A-Z]+\d*): (?<message>.*?)(?: \[[^[]+\])?$/,
  /^(?<severity>error) (?<code>TS\d+): (?<message>.*)/,
  /^(?<file>\S.*?):(?<line>\d+):(?<column>\d+) - (?<severity>error|warning) (?<code>TS\d+): (?<message>.*)/,
  // GCC, Clang, javac, mypy and rustc's short form
  /^(?<file>\S.*?):(?<line>\d+):(?:(?<column>\d+):)? (?:fatal )?(?<severity>error|warning|note)(?:\[(?<code>\w+)\])?: (?<message>.*?)(?: +\[(?<rule>[\w=-]+)\])?$/,
  // Go, Ruff, Flake8 and many others
  /^(?:vet: )?(?<file>\S.*?\.\w+):(?<line>\d+):(?:(?<column>\d+):)? (?:(?<code>[A-Z]+\d+|[a-z]+(?:-[a-z]+)+(?=:)):? )?(?:\[\*\] )?(?<message>.+)/,
];

/** rustc, and Ruff's full form: the message, then the place on the next line. */
const HEADING =
  /^(?:(?<severity>error|warning)(?:\[(?<code>[\w-]+)\])?:|(?<rule>[A-Z]+\d+)) (?:\[\*\] )?(?<message>.*)/;
const PLACE = /^ *--> (?<file>.+):(?<line>\d+):(?<column>\d+)$/;
/** ESLint: rows under the name of their file. */
const ROW = /^ +(?<line>\d+):(?<column>\d+) +(?<severity>error|warning) +(?<message>.*?)(?: {2,}(?<code>\S+))?$/;

/** What follows `file:line:` in a traceback of pytest's. */
const FRAME = /^in \S+$/;

type Fields = Record<string, string | undefined>;

function* matches(text: string): Generator<Fields> {
  let heading = '';
  for (const whole of text.split('\n')) {
    const line = whole.slice(0, MAX_LINE_LENGTH).trimEnd();
    const [row, place] = [ROW.exec(line)?.groups, PLACE.exec(line)?.groups];
    const message = place && HEADING.exec(heading)?.groups;
    // Line 0 only says that the file is ignored.
    if (row) yield* row.line === '0' ? [] : [{ ...row, file: heading }];
    else if (message) yield { ...message, ...place };
    else if (line.includes(':')) {
      const fields = FORMATS.map((format) => format.exec(line)?.groups).find(Boolean);
      if (fields) yield fields;
    }
    if (!row) heading = line;
  }
}

/** A recursive pnpm script starts each line with the package's folder, from which its files are named. */
function byPackage(text: string, project: Project): [Project, string][] {
  const parts = new Map<string, string[]>([['.', []]]);
  for (const line of text.split('\n')) {
    const [, folder = '', rest = ''] = /^([\w@./-]+) [\w:.-]+: (.*)/.exec(line) ?? [];
    if (folder && !parts.has(folder) && workspacePath(project, `${folder}/package.json`)) parts.set(folder, []);
    if (parts.has(folder)) parts.get(folder)?.push(rest);
    else parts.get('.')?.push(line);
  }
  return [...parts].map(([folder, lines]) => [project.at(resolve(project.folder, folder)), lines.join('\n')]);
}

export const parseDiagnostics = (text: string, project: Project): Diagnostic[] =>
  byPackage(text, project).flatMap(([own, part]) => findingsIn(part, own));

function findingsIn(text: string, project: Project): Diagnostic[] {
  const paths = new Map<string, string | undefined>();
  const found = new Map<string, Diagnostic>();
  for (const { file, line, column, severity, code, rule, message = '' } of matches(text)) {
    if (file && !paths.has(file)) paths.set(file, workspacePath(project, file));
    const path = file && paths.get(file);
    // Without a word such as "error", only a real file shows that the line is a finding.
    if (severity === 'note' || (!severity && (!path || FRAME.test(message)))) continue;
    const diagnostic: Diagnostic = {
      file: path ?? file,
      line: Number(line) || undefined,
      column: Number(column) || undefined,
      severity: !severity || /error/i.test(severity) ? 'error' : 'warning',
      code: code ?? rule,
      message: excerpt(message, 500),
    };
    // Maven and MSBuild repeat their findings in a summary.
    found.set(JSON.stringify(diagnostic), diagnostic);
  }
  return [...found.values()];
}

/** For the activity record. */
export function failedCheck(name: string, diagnostics: Diagnostic[]): Shortfall {
  const errors = diagnostics.filter(({ severity }) => severity === 'error').length;
  return {
    code: 'check_failed',
    message: `The check ${name} ${errors > 0 ? `found ${plural(errors, 'error')}` : 'failed'}.`,
  };
}

/** The counts, and as many findings as fit in a reply, errors first. */
export function diagnosticFields(diagnostics: Diagnostic[]) {
  const errors = diagnostics.filter(({ severity }) => severity === 'error');
  const warnings = diagnostics.filter(({ severity }) => severity === 'warning');
  const shown = fitting([...errors, ...warnings], LIST_BUDGET);
  return {
    error_count: errors.length,
    warning_count: warnings.length,
    errors: shown.slice(0, errors.length),
    warnings: shown.slice(errors.length),
    ...(shown.length < diagnostics.length && { omitted_count: diagnostics.length - shown.length }),
  };
}
