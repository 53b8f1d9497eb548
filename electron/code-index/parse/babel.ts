import { parse, type ParseError, type ParserPlugin } from '@babel/parser';
import type { SyntaxProblem } from '../language-kit/symbols';

const PROPOSALS: ParserPlugin[] = [
  'decoratorAutoAccessors',
  'deferredImportEvaluation',
  'deprecatedImportAssert',
  'exportDefaultFrom',
  'sourcePhaseImports',
];
/** The two scripts of a component are read as one, and markup can declare what a script exports. */
const ABOUT_NAMES = /^(VarRedeclaration|ModuleExportUndefined|DuplicateExport|DuplicateDefaultExport)$/;

function dialectsOf(path: string): ParserPlugin[][] {
  const typescript: ParserPlugin = ['typescript', { dts: /\.d\.(\w+\.)?[cm]?ts$/i.test(path) }];
  if (/\.[cm]?jsx?$/i.test(path)) return [['jsx', 'flow']];
  if (/\.[cm]?ts$/i.test(path)) return [[typescript]];
  return /\.tsx$/i.test(path) ? [[typescript, 'jsx']] : [[typescript], [typescript, 'jsx']];
}

function errorsIn(code: string, plugins: ParserPlugin[]): ParseError[] {
  try {
    const { errors } = parse(code, {
      sourceType: 'unambiguous',
      errorRecovery: true,
      attachComment: false,
      allowAwaitOutsideFunction: true,
      allowReturnOutsideFunction: true,
      allowImportExportEverywhere: true,
      plugins: [...plugins, ...PROPOSALS],
    });
    return (errors ?? []).filter(({ reasonCode }) => !ABOUT_NAMES.test(reasonCode));
  } catch (error) {
    if (error instanceof SyntaxError) return [error as ParseError];
    throw error;
  }
}

/** None if the code is sound in any dialect that its file may be written in. */
export function scriptErrors(path: string, code: string): SyntaxProblem[] {
  let furthest: ParseError[] = [];
  for (const dialect of dialectsOf(path)) {
    for (const decorators of code.includes('@') ? (['decorators-legacy', 'decorators'] as const) : [undefined]) {
      const errors = errorsIn(code, decorators ? [...dialect, decorators] : dialect);
      if (!errors[0]) return [];
      if (errors[0].loc.index > (furthest[0]?.loc.index ?? -1)) furthest = errors;
    }
  }
  return furthest.map(({ loc, message }) => ({
    line: loc.line,
    column: loc.column + 1,
    message: message.replace(/\.? \(\d+:\d+\)$/, ''),
  }));
}
