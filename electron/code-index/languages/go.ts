import type { LanguageDescription } from '../language-kit/symbols';

export const go: LanguageDescription = {
  id: 'go',
  extensions: ['go'],
  query: `
(comment) @comment
(package_clause (package_identifier) @package)
((type_declaration . [(type_spec) (type_alias)] @wrapped .) @wrapper (#not-match? @wrapper "^type *[(]"))
((const_declaration . (const_spec) @wrapped .) @wrapper (#not-match? @wrapper "^const *[(]"))
(var_declaration (var_spec) @wrapped) @wrapper
(function_declaration name: (_) @name) @function
(method_declaration receiver: (parameter_list (parameter_declaration type: (_) @owner)) name: (_) @name) @method
(method_elem name: (_) @name) @method
(type_spec name: (_) @name type: (struct_type)) @struct
(type_spec name: (_) @name type: (interface_type)) @interface
(type_spec name: (_) @name) @type
(type_alias name: (_) @name) @type
(const_spec name: (_) @name) @constant
(var_spec name: (_) @name) @variable
(import_spec path: (_) @import)
(type_identifier) @mention
(call_expression function: (identifier) @mention)
(selector_expression operand: (identifier) field: (_)) @mention
(qualified_type) @mention
`,
  isExported: (name) => /^\p{Lu}/u.test(name),
};
