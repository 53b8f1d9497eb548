// Finds the values of Kubernetes Secrets, which are secret whatever their names. The text may be a template or part of
// a command's output, so it is read by its indentation and not parsed.

import { type Span, spansOf } from './secret-spans';

const SECRET_KIND = /\bkind"?: ?["']?Secret["']?,?[ \t]*(?:#.*)?$|"kind": ?"Secret"/m;
const LINE = /^([ \t]*(?:- )?)(\S.*)/gm;
const DATA = /^(?:data|stringData):[ \t]*(?:#.*)?$/;
const ENTRY = /^(["']?[\w.-]+["']?:[ \t]+["']?)(.*)/;
/** A template's expression, a variable, or a note to fill the value in. */
const NOT_A_VALUE = /^(?:\{\{|\$[{(A-Z]|<[^>]*>|#|ENC\[)/;
/** In JSON, and in YAML's flow style. */
const DATA_IN_BRACES = /\b(?:data|stringData)"?: ?\{(?!\{)(?:"(?:[^"\\\n]|\\.){0,65536}"|[^"{}]){0,65536}\}/g;
const VALUE_IN_BRACES = /(: ?["']?)(?![{$"' ])(?:(?<=")(?:[^"\\\n]|\\.)+|[^\s,"'}]+)/g;

interface Mapping {
  indent: number;
  isSecret: boolean;
  inData: boolean;
  values: Span[];
}

export function findManifestSecrets(text: string): Span[] {
  if (!SECRET_KIND.test(text)) return [];
  const found: Span[][] = [];
  const open: Mapping[] = [];
  let blockIndent = Infinity;
  function closeFrom(indent: number): void {
    for (let last = open.at(-1); last && last.indent >= indent; last = open.at(-1)) {
      if (last.isSecret) found.push(last.values);
      open.pop();
    }
  }

  for (const { 1: margin = '', 2: content = '', index } of text.matchAll(LINE)) {
    const start = index + margin.length;
    const end = start + content.trimEnd().length;
    if (margin.length > blockIndent) {
      if (!content.startsWith('{{')) open.at(-2)?.values.push([start, end]);
      continue;
    }
    if (/^(?:\{\{|#)/.test(content)) continue;
    blockIndent = Infinity;
    closeFrom(content.startsWith('---') ? 0 : margin.length + (margin.endsWith('- ') ? 0 : 1));
    if (open.at(-1)?.indent !== margin.length)
      open.push({ indent: margin.length, isSecret: false, inData: false, values: [] });
    const [parent, mapping] = [open.at(-2), open.at(-1) as Mapping];
    if (!parent?.inData) {
      mapping.inData = DATA.test(content);
      mapping.isSecret ||= SECRET_KIND.test(content);
      continue;
    }
    blockIndent = margin.length;
    const [, name = '', value = ''] = ENTRY.exec(content.trimEnd()) ?? [];
    if (!value || NOT_A_VALUE.test(value) || /^[|>][+-]?$/.test(value)) continue;
    parent.values.push([start + name.length, /["']$/.test(name) && /["']$/.test(value) ? end - 1 : end]);
  }
  closeFrom(0);
  for (const { 0: data, index } of text.matchAll(DATA_IN_BRACES)) found.push(spansOf(VALUE_IN_BRACES, data, index));
  return found.flat();
}
