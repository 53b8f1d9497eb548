import type { LanguageDescription } from '../language-kit/symbols';

export const rust: LanguageDescription = {
  id: 'rust',
  extensions: ['rs'],
  query: `
[(line_comment) (block_comment)] @comment
(attribute_item) @attribute
(function_item name: (_) @name) @function
(function_signature_item name: (_) @name) @function
(struct_item name: (_) @name) @struct
(union_item name: (_) @name) @struct
(enum_item name: (_) @name) @enum
(trait_item name: (_) @name) @trait
(type_item name: (_) @name) @type
(impl_item type: (generic_type type: (_) @name)) @impl
(impl_item type: (_) @name) @impl
(mod_item name: (_) @name body: (_)) @module
(const_item name: (_) @name) @constant
(static_item name: (_) @name) @variable
(macro_definition name: (_) @name) @macro
(use_declaration argument: (_) @import)
(use_declaration argument: (scoped_identifier name: (_) @imported) @import)
(use_declaration argument: (scoped_use_list list: (use_list [(identifier) @imported (scoped_identifier name: (_) @imported)])) @import)
(extern_crate_declaration name: (_) @import)
((mod_item name: (_) @import !body) (#set! prefix "self::"))
`,
  isExported: (_name, header, parent) => /\bpub\s|macro_export|\bimpl\b/.test(header) || parent?.kind === 'trait',
};
