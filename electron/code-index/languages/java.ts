import type { LanguageDescription } from '../language-kit/symbols';

export const java: LanguageDescription = {
  id: 'java',
  extensions: ['java'],
  query: `
[(line_comment) (block_comment)] @comment
(package_declaration [(identifier) (scoped_identifier)] @package)
(class_declaration name: (_) @name) @class
(record_declaration name: (_) @name) @class
(interface_declaration name: (_) @name) @interface
(annotation_type_declaration name: (_) @name) @interface
(enum_declaration name: (_) @name) @enum
(method_declaration name: (_) @name) @method
(constructor_declaration name: (_) @name) @method
(constant_declaration declarator: (variable_declarator name: (_) @name)) @property
(field_declaration declarator: (variable_declarator name: (_) @name)) @property
(import_declaration [(identifier) (scoped_identifier)] @import)
(type_identifier) @mention
(method_invocation object: (identifier) @mention)
(field_access object: (identifier) @mention)
`,
  isExported: (_name, header, parent) => /\b(public|protected)\b/.test(header) || parent?.kind === 'interface',
};
