import type { GrammarRules } from '../../language-kit/language';
import { asName, blank, standIns } from '../../language-kit/stand-ins';

const FUNCTION =
  '[(arrow_function body: (_) @body) (function_expression body: (_) @body) (generator_function body: (_) @body)]';

const COMMON = `
(comment) @comment
[(arrow_function) (function_expression)] @scope
(export_statement declaration: (_) @wrapped) @wrapper
(lexical_declaration . (variable_declarator) @wrapped .) @wrapper
(variable_declaration . (variable_declarator) @wrapped .) @wrapper
(expression_statement (assignment_expression) @wrapped) @wrapper
(function_declaration name: (_) @name) @function
(generator_function_declaration name: (_) @name) @function
(class_declaration name: (_) @name) @class
(method_definition name: (_) @name) @method
(variable_declarator name: (identifier) @name value: ${FUNCTION}) @function
(variable_declarator name: (identifier) @name value: (class body: (_) @body)) @class
(pair key: (property_identifier) @name value: ${FUNCTION}) @method
(assignment_expression left: (member_expression object: (_) @owner property: (_) @name) right: ${FUNCTION}) @function
(assignment_expression left: (member_expression object: (_) @owner property: (_) @name) right: (assignment_expression right: ${FUNCTION})) @function
(lexical_declaration "const" (variable_declarator name: (identifier) @name) @constant)
(variable_declarator name: (identifier) @name) @variable
(import_statement source: (string) @import)
(import_statement (import_clause (named_imports (import_specifier name: (_) @imported))) source: (string) @import)
(export_statement (export_clause (export_specifier name: (_) @imported)) source: (string) @import)
(export_statement source: (string) @import)
(call_expression function: (import) arguments: (arguments . (string) @import))
(call_expression function: (identifier) @_call arguments: (arguments . (string) @import) (#eq? @_call "require"))
(export_specifier name: (_) @export)
(export_statement value: (identifier) @export)
(assignment_expression left: (member_expression) @_to right: [(identifier) @export (object [(shorthand_property_identifier) @export (pair value: (identifier) @export)])]
  (#match? @_to "^(module[.])?exports"))
(variable_declarator name: (identifier) @export value: (assignment_expression left: (_) @_to) (#match? @_to "^(module[.])?exports$"))
`;

const TYPES = `
(class_body (decorator) @attribute)
(ambient_declaration (_) @wrapped) @wrapper
(function_signature name: (_) @name) @function
(abstract_class_declaration name: (_) @name) @class
(interface_declaration name: (_) @name) @interface
(type_alias_declaration name: (_) @name) @type
(enum_declaration name: (_) @name) @enum
(internal_module name: (_) @name) @module
(interface_body (method_signature name: (_) @name) @method)
(abstract_method_signature name: (_) @name) @method
(public_field_definition name: (_) @name value: ${FUNCTION}) @method
(public_field_definition name: (_) @name) @property
(import_require_clause source: (string) @import)
`;

const FIELDS = `
(field_definition property: (_) @name value: ${FUNCTION}) @method
(field_definition property: (_) @name) @property
`;

const simplified = standIns(
  // In JSX, a bare `&` is taken for the start of an entity. In code, `|` fits wherever `&` does.
  [/&/g, () => '|'],
  [/(?<=\btypeof |[<:|] ?)import\((['"])[^'"\n]*\1\)/g, asName],
  [/(?<=\bexport\s{1,9})type(?=\s*\*)/g, blank],
  [/(?<=[<,]\s{0,20})(?:in out|in|out) (?=[A-Z]\w*\s*(?:[,>=]|extends\b))/g, blank],
  [/(?<=\bimport )(?:defer(?= \*)|source(?= \w+ from))/g, blank],
  [/(?<=\bexport [^;'"]{1,500}from ['"][^'"\n]+['"] )(?:with|assert) \{[^{}]*\}/g, blank],
  // A member that starts with `in` is read as the operator.
  [/(?<=\n[ \t]{1,40})in(?=\w*\??:)/g, asName],
);

const RULES: Omit<GrammarRules, 'wasm' | 'query'> = {
  isExported: (name, header, parent) =>
    parent && parent.kind !== 'module'
      ? !name.startsWith('#') && !/\bprivate\b/.test(header)
      : /\bexports?\b|^module\.$/.test(header),
  simplified,
  confirmedBy: 'babel',
  plainOwner: (written) => written.replace(/\.prototype$|^(module(\.exports)?|exports|this)$/, ''),
  importingValue: /^[^=]*= ?require\(/,
  prelude: /['"]use \w+['"];?/,
  directive: /^(eslint|oxlint|@ts-|<reference)/i,
};

export const GRAMMARS = {
  javascript: { ...RULES, wasm: '@vscode/tree-sitter-wasm/wasm/tree-sitter-javascript.wasm', query: COMMON + FIELDS },
  typescript: { ...RULES, wasm: '@vscode/tree-sitter-wasm/wasm/tree-sitter-typescript.wasm', query: COMMON + TYPES },
  tsx: { ...RULES, wasm: '@vscode/tree-sitter-wasm/wasm/tree-sitter-tsx.wasm', query: COMMON + TYPES },
};
