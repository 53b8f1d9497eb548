import type { LanguageDescription } from '../language-kit/symbols';

/** `#if` may stand anywhere, even inside a declaration. Keeps the first branch of each. */
function withoutConditions(text: string): string {
  const inLaterBranch: boolean[] = [];
  return text.replace(/.+/g, (line) => {
    const directive = /^\s*#\s*(if|elif|else|endif)\b/.exec(line)?.[1];
    if (directive && directive !== 'if') inLaterBranch.pop();
    if (directive && directive !== 'endif') inLaterBranch.push(directive !== 'if');
    return directive || inLaterBranch.includes(true) ? ' '.repeat(line.length) : line;
  });
}

export const csharp: LanguageDescription = {
  id: 'csharp',
  extensions: ['cs'],
  query: `
(comment) @comment
(namespace_declaration name: (_) @package)
(file_scoped_namespace_declaration name: (_) @package)
(class_declaration name: (_) @name) @class
(record_declaration name: (_) @name) @class
(struct_declaration name: (_) @name) @struct
(interface_declaration name: (_) @name) @interface
(enum_declaration name: (_) @name) @enum
(delegate_declaration name: (_) @name) @type
(method_declaration name: (_) @name) @method
(constructor_declaration name: (_) @name) @method
(local_function_statement name: (_) @name) @function
(property_declaration name: (_) @name) @property
(field_declaration (variable_declaration (variable_declarator name: (_) @name))) @property
(event_field_declaration (variable_declaration (variable_declarator name: (_) @name))) @property
(using_directive [(identifier) (qualified_name)] @import .)
(identifier) @mention
`,
  simplified: withoutConditions,
  isExported: (_name, header, parent) => /\b(public|protected)\b/.test(header) || parent?.kind === 'interface',
};
