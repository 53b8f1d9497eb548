import type { SyntaxProblem } from '../language-kit/symbols';
import { languageOf } from '../languages';
import { unpaired } from './brackets';

export interface Verdict {
  errors: SyntaxProblem[];
  /** Where only a grammar that also fails on valid code objects. */
  doubts: SyntaxProblem[];
}

/** Weighs what a file's grammar objects to. A shell script's objections stay doubts: the caller may ask bash. */
export async function verdictOn(path: string, text: string, objections: SyntaxProblem[]): Promise<Verdict> {
  const { confirmedBy, codeOf } = languageOf(path)?.grammar ?? {};
  if (!confirmedBy || objections.length === 0) return { errors: objections, doubts: [] };
  if (confirmedBy === 'bash') return { errors: [], doubts: objections };
  if (confirmedBy === 'babel') {
    const { scriptErrors } = await import('./babel');
    try {
      const errors = scriptErrors(path, codeOf?.(text) ?? text);
      return { errors, doubts: errors.length > 0 ? objections : [] };
    } catch {
      // It recurses, and so gives up on code that is nested thousands deep.
      return { errors: [], doubts: objections };
    }
  }
  const fault = unpaired(text.replace(/\r(?!\n)/g, '\n'), confirmedBy);
  return { errors: fault ? [fault] : [], doubts: objections };
}
