import type { LanguageDescription } from '../language-kit/symbols';

export const ruby: LanguageDescription = {
  id: 'ruby',
  extensions: ['rb', 'rake', 'gemspec', 'ru'],
  query: `
(comment) @comment
(heredoc_body) @tail
(call !receiver arguments: (argument_list . [(method) (singleton_method)] @wrapped .)) @wrapper
(class name: (_) @name) @class
(module name: (_) @name) @module
(method name: (_) @name) @function
(singleton_method name: (_) @name) @method
(assignment left: (constant) @name) @constant
(body_statement (identifier) @private (#eq? @private "private"))
(call method: (identifier) @_call arguments: (argument_list (string) @import) (#any-of? @_call "require" "autoload"))
((call method: (identifier) @_call arguments: (argument_list . (string) @import)) (#eq? @_call "require_relative") (#set! prefix "./"))
`,
  isExported: () => true,
};
