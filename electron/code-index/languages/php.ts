import type { LanguageDescription } from '../language-kit/symbols';

const PATH = '[(string) (encapsed_string)] @import';
const JOINED_PATH = `(binary_expression right: ${PATH})`;
const INCLUDES = ['require', 'require_once', 'include', 'include_once'].flatMap((keyword) =>
  [PATH, JOINED_PATH, `(parenthesized_expression ${PATH})`, `(parenthesized_expression ${JOINED_PATH})`].map(
    (operand) => `((${keyword}_expression ${operand}) (#set! prefix "./"))`,
  ),
);

export const php: LanguageDescription = {
  id: 'php',
  extensions: ['php'],
  query: `
(comment) @comment
(namespace_definition name: (_) @package)
(class_declaration name: (_) @name) @class
(interface_declaration name: (_) @name) @interface
(trait_declaration name: (_) @name) @trait
(enum_declaration name: (_) @name) @enum
(function_definition name: (_) @name) @function
(method_declaration name: (_) @name) @method
(const_declaration (const_element . (name) @name)) @constant
(property_declaration (property_element (variable_name (name) @name))) @property
(namespace_use_declaration (namespace_use_clause . [(name) (qualified_name)] @import))
(namespace_use_declaration (namespace_name) @import (namespace_use_group (namespace_use_clause . (_) @imported)))
${INCLUDES.join('\n')}
(named_type (name) @mention)
(base_clause (name) @mention)
(class_interface_clause (name) @mention)
(use_declaration (name) @mention)
(object_creation_expression (name) @mention)
(scoped_call_expression scope: (name) @mention)
`,
  isExported: (_name, header) => !/\bprivate\b/.test(header),
};
