import type { SourceText } from './source-text';

export type Finder<Finding> = (source: SourceText) => Finding[];

export interface Route {
  line: number;
  method: string;
  url: string;
  description?: string;
}

/** A subcommand or, if its name starts with a dash, an option. */
export interface CliCommand {
  line: number;
  name: string;
  description?: string;
}

/** Never a value: a default in the code may be a secret too. */
export interface VariableUse {
  line: number;
  name: string;
}

/** A handler with a comment in it is taken as meant. */
export const EMPTY_CATCH = /\bcatch\s*(?:\([^()\n]{0,200}\)\s*)?\{\s*\}/g;

/** The first group of each pattern is the name. */
export function variablesBy(patterns: RegExp[]): Finder<VariableUse> {
  return (source) => source.findAll(patterns).map(({ 1: name = '', line }) => ({ line, name }));
}

/** Each pattern has the group `name`, and perhaps `description`. */
export function commandsBy(patterns: RegExp[]): Finder<CliCommand> {
  return (source) =>
    source.findAll(patterns).map(({ 0: whole, groups: { name = '', description: written } = {}, index, line }) => {
      const description = written?.replace(/\\(?=['"])/g, '');
      if (description?.includes('${')) return { line, name };
      const continues =
        /['"]$/.test(whole) &&
        /^\s*\+?\s*['"]/.test(source.text.slice(index + whole.length, index + whole.length + 80));
      return { line, name, description: description && continues ? `${description.trimEnd()}…` : description };
    });
}
