// What stands in for a part of a text has its length and its line breaks, so that every place stays true.

export const blank = (text: string): string => text.replace(/[^\r\n]+/g, (run) => ' '.repeat(run.length));

export const asName = (text: string): string => '_'.repeat(text.length);

/** Valid code that a grammar cannot follow, each with what it can. The patterns are global. */
export const standIns =
  (...rules: [valid: RegExp, standIn: (written: string) => string][]) =>
  (text: string): string =>
    rules.reduce((simpler, [valid, standIn]) => simpler.replace(valid, standIn), text);

/** Blanks the lines of `#if`, which may stand even inside a declaration, and all but one branch of each. */
export function oneBranch(text: string, kept: 'first' | 'else' = 'first'): string {
  const open: { isKept: boolean; wasKept: boolean }[] = [];
  return text.replace(/(?:\\\r?\n|.)+/g, (line) => {
    const [, directive, condition = ''] = /^\s*#\s*(if|elif|elseif|else|endif)(?:n?def)?\b(.*)/.exec(line) ?? [];
    if (!directive) return open.every(({ isKept }) => isKept) ? line : blank(line);
    const wasKept = directive !== 'if' && open.pop()?.wasKept === true;
    // A guard around the whole of a header is no choice.
    const isGuard = open.length === 0 && /_H(PP)?_*\s*$/.test(condition);
    const isChosen = directive === 'else' || isGuard || (kept === 'first' && !/^\s*(0|false)\b/.test(condition));
    if (directive !== 'endif') open.push({ isKept: isChosen && !wasKept, wasKept: isChosen || wasKept });
    return blank(line);
  });
}
