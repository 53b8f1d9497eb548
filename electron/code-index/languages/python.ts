import type { LanguageDescription } from '../language-kit/symbols';

export const python: LanguageDescription = {
  id: 'python',
  extensions: ['py', 'pyi', 'pyw'],
  maxDepth: 8,
  query: `
(comment) @comment
(decorated_definition definition: (_) @wrapped) @wrapper
(function_definition name: (_) @name body: (_) @body) @function
(class_definition name: (_) @name body: (_) @body) @class
(module (expression_statement (assignment left: (identifier) @name) @variable))
(module . (comment)* . (expression_statement (string) @docstring))
(block . (expression_statement (string) @docstring))
(import_statement name: [(dotted_name) @import (aliased_import name: (_) @import)])
(import_from_statement module_name: (_) @import name: [(dotted_name) @imported (aliased_import name: (_) @imported)])
(import_from_statement module_name: (_) @import (wildcard_import))
`,
  isExported: (name) => !name.startsWith('_') || name.endsWith('__'),
};
