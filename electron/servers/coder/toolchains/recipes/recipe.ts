import type { Project } from './project';

export interface TestFailure {
  test_id: string;
  file?: string;
  line?: number;
  message: string;
}

export interface TestResults {
  passed: number;
  failed: number;
  skipped: number;
  failures: TestFailure[];
  /** Pytest: tests and files that could not be set up. */
  errors?: number;
  warnings?: number;
}

export interface ToolOutput {
  /** Stdout, then stderr, without colours or carriage returns. */
  text: string;
  /** What the tool wrote to the file that `REPORT` stands for. */
  report: string;
}

/** In a command, stands for the path of a scratch file. */
export const REPORT = '{report}';

/** One way to test, build, check or format a project. */
export interface Recipe<Request = void> {
  name: string;
  /** Says what shows that the project uses this, such as a file's name. */
  detect(project: Project): string | undefined | false;
  /** The program and its arguments. */
  command(project: Project, request: Request): string[];
  env?: Record<string, string>;
  /** How to get the program. */
  install: string;
  /** The source files of its language. */
  files?: RegExp;
}

export interface TestRequest {
  /** Relative to the project's folder, and never read as an option. */
  filter_path?: string;
  test_name?: string;
  fail_fast: boolean;
  parallel?: number;
  coverage: boolean;
  verbose: boolean;
}

export interface TestRecipe extends Recipe<TestRequest> {
  /** The options that `command` has no way to honour. */
  lacks?: (keyof TestRequest)[];
  /** Undefined if the tests never got to run. */
  parse(output: ToolOutput, project: Project, request?: TestRequest): TestResults | undefined;
}

export interface BuildRequest {
  /** The project file, if the caller named one. */
  target?: string;
}

export interface StyleRequest {
  files: string[];
  fix: boolean;
  config?: string;
  ignore?: string[];
}

export interface StyleRecipe extends Recipe<StyleRequest> {
  /** A file gets every linter that applies, then the first formatter. */
  role: 'lint' | 'format';
  files: RegExp;
  /** The names of the config files that it can be given. */
  configs?: RegExp;
}

/** The words of a command that are there only on a condition. */
export const when = (wanted: unknown, ...words: string[]): string[] => (wanted ? words : []);

/** So that no tool takes a file's name for an option, or for a file of further arguments. */
export const asOperand = (path: string): string => (/^[-+@!]/.test(path) ? `./${path}` : path);
