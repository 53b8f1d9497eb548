import { randomUUID } from 'node:crypto';
import { readFile, rm } from 'node:fs/promises';
import { stripVTControlCharacters } from 'node:util';
import type { ErrorCode } from '@shared/error-codes';
import { DeckhandError } from '@shared/errors';
import { dataPath, ensurePrivateParent, isInside, relativePosix } from '@/platform/files/paths';
import type { Intent, ToolContext } from '../../host/tool';
import { approvalDetail } from '../commands/approval-detail';
import type { Command } from '../commands/command';
import { withVariables } from '../commands/environment';
import { processFields, succeeded } from '../commands/process-fields';
import { commandLine, invocationOf } from '../commands/programs';
import { runCommand } from '../commands/session-commands';
import type { Choice } from './choose';
import type { Project } from './recipes/project';
import { type Recipe, REPORT, type ToolOutput } from './recipes/recipe';

/** Of each stream, when the parsed result already says what happened. */
const BRIEF_OUTPUT_BYTES = 1500;
const MISSING_TOOL =
  /: No module named '?(pytest|build)\b|^error: no such command: `(\w+)`|^(?:\S*\/)?(?:ba)?sh: (?:line )?\d+: (\S+): (?:command )?not found|^command not found: (\S+)|^make: (\S+): No such file or directory\nmake: .* Error 127/m;

/** A recipe's command, ready to be approved and run. */
export interface Step {
  name: string;
  project: Project;
  file: string;
  words: string[];
  env?: Record<string, string>;
  /** The variables that the call adds. */
  givenEnv?: Record<string, string>;
  install: string;
  evidence: string;
}

export interface Outcome extends ToolOutput {
  command: Command;
  success: boolean;
}

function notInstalled(
  program: string,
  { install }: { install: string },
  code: ErrorCode = 'tool_not_installed',
): DeckhandError {
  const details = { supported: false, status: 'setup_required', missing_requirements: [program] };
  return new DeckhandError(code, `${program} is not installed in the project or on PATH.`, install, details);
}

export function planStep<Request>(
  { project, recipe, evidence }: Choice<Recipe<Request>>,
  request: Request,
  missingCode?: ErrorCode,
): Step {
  const words = recipe.command(project, request);
  const [program = ''] = words;
  const file = project.program(program);
  if (!file) throw notInstalled(program, recipe, missingCode);
  return { name: recipe.name, project, file, words, env: recipe.env, install: recipe.install, evidence };
}

export function intentOf(steps: Step[]): Intent {
  const details = steps.map(({ project, file, words, givenEnv }) => {
    // An approval of `npm run test` should not carry over to whatever that script says later.
    const name = words[0] === project.packageManager && words[1] === 'run' ? words[2] : undefined;
    const scripts = ['pre', '', 'post'].map((stage) => [
      `script_${stage}${name}`.replace(/\W/g, '_'),
      name && project.script(stage + name),
    ]);
    // The project's own copy may have any name, that of a system tool included.
    const program = isInside(project.root, file) ? relativePosix(project.root, file) : undefined;
    return approvalDetail(commandLine(words), project.root, project.folder, {
      program,
      env: givenEnv,
      ...Object.fromEntries(scripts),
    });
  });
  return { effect: 'guarded', detail: details.join('\n\n') };
}

export async function runStep(context: ToolContext, step: Step, timeoutMs: number): Promise<Outcome> {
  const { project, file, words } = step;
  const reportFile = dataPath(`report-${randomUUID()}.json`);
  ensurePrivateParent(reportFile);
  const args = words.slice(1).map((word) => word.replace(`=${REPORT}`, () => `=${reportFile}`));
  const env = withVariables({ ...project.env, ...step.env }, step.givenEnv);
  try {
    const spec = { ...invocationOf(file, args, env), line: commandLine(words), cwd: project.folder, env };
    const command = await runCommand(context, spec, { timeoutMs });
    const printed = `${command.stdout.text()}\n${command.stderr.text()}`;
    const text = stripVTControlCharacters(printed).replaceAll('\r\n', '\n');
    const success = succeeded(command);
    // Only where that is about all there is: a test's own output may say the same.
    const missing = !success && text.length < 1000 && MISSING_TOOL.exec(text)?.slice(1).find(Boolean);
    if (missing) throw notInstalled(missing, step);
    return { command, success, text, report: await readFile(reportFile, 'utf8').catch(() => '') };
  } finally {
    await rm(reportFile, { force: true });
  }
}

/** What was run and what it printed: briefly, unless the output is all that explains the result. */
export function stepFields({ project, evidence, name }: Step, { command }: Outcome, brief: boolean): object {
  return {
    command: command.spec.line,
    cwd: project.path,
    detection_trace: [`${name}: ${evidence}`],
    ...processFields(command, brief ? BRIEF_OUTPUT_BYTES : undefined),
    ...(command.stdout.droppedBytes + command.stderr.droppedBytes > 0 && {
      warning: 'The output was too long to keep, so the parsed result misses its middle.',
    }),
  };
}
