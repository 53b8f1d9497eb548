import type { LanguageDescription } from '../language-kit/symbols';

/** A declarator sits inside one more node for each `*` or `&` of its type. */
function declarators(inner: string, references = false): string {
  const pointer = (to: string): string => `(pointer_declarator declarator: ${to})`;
  return `[${inner} ${pointer(inner)} ${pointer(pointer(inner))} ${references ? `(reference_declarator ${inner})` : ''}]`;
}

const FUNCTION = '(function_declarator declarator: (_) @name)';

const COMMON = `
(comment) @comment
(type_definition declarator: ${declarators('(type_identifier) @name')}) @type
(type_definition declarator: (function_declarator declarator: (parenthesized_declarator (pointer_declarator declarator: (_) @name)))) @type
(struct_specifier name: (_) @name body: (_)) @struct
(union_specifier name: (_) @name body: (_)) @struct
(enum_specifier name: (_) @name body: (_)) @enum
(preproc_function_def name: (_) @name) @macro
(preproc_def name: (_) @name value: (_)) @constant
(preproc_include path: (_) @import)
`;

const isExported: LanguageDescription['isExported'] = (_name, header, parent) =>
  parent !== undefined || !/\bstatic\b/.test(header);

export const cFamily: LanguageDescription[] = [
  {
    id: 'c',
    extensions: ['c'],
    query: `${COMMON} (function_definition declarator: ${declarators(FUNCTION)}) @function`,
    isExported,
  },
  {
    id: 'cpp',
    extensions: ['h', 'cc', 'cpp', 'cxx', 'hh', 'hpp', 'hxx'],
    query: `${COMMON}
(template_declaration [(function_definition) (class_specifier) (struct_specifier) (alias_declaration) (template_declaration)] @wrapped) @wrapper
(linkage_specification body: (function_definition) @wrapped) @wrapper
; An export macro before a class's name makes it read as a function.
(function_definition type: (class_specifier !body) declarator: (identifier) @name) @class
(function_definition type: (struct_specifier !body) declarator: (identifier) @name) @struct
(function_definition declarator: ${declarators(FUNCTION, true)}) @function
(field_declaration declarator: ${declarators('(function_declarator declarator: (field_identifier) @name)', true)}) @method
(class_specifier name: (_) @name body: (_)) @class
(alias_declaration name: (_) @name) @type
(namespace_definition name: (_) @package)
`,
    isExported,
  },
];
