import { defineTool } from '../../host/tool';
import { intelInput, SYMBOL_EDITS } from './input';

export const codeIntel = defineTool({
  name: 'code_intel',
  description:
    "Navigate and edit code by symbol: search, a symbol's source, a file outline, a ranked repository map, and " +
    'replacing or inserting by symbol. References, callers, definitions, implementations, diagnostics and ' +
    'rename_symbol resolve types through a language server.',
  keywords: `definition, defined, declaration, declared, function, class, interface, variable,
    identifier, usage, reference, symbol, signature, outline, used, caller, invoked, implementation,
    subclass, inherit, override, hierarchy, structure, overview, architecture, organised, index,
    exports, lsp, modules, struct, trait, enum, map, who calls, what calls, call sites,
    understand codebase, big picture, high level, function body, go to definition, repo map,
    language server, rename function, rename class, rename variable, rename symbol, rename everywhere,
    rename type, function name, class name, variable name, replace function, insert function,
    where used, where defined, come from, errors in file, errors in changed files, diagnostics for,
    diagnostics file, who uses, depends on, dead code, table of contents, entry points, map of codebase,
    from language server, find references, find usages`.split(/,\s+/),
  input: intelInput,
  example: { action: 'get_symbol', symbol: 'Cart.total' },
  effect: 'edit',
  readOnlyUse: 'navigating',
  intent: ({ action, dry_run }) => ({
    effect:
      SYMBOL_EDITS.some((edit) => edit === action) || (action === 'rename_symbol' && !dry_run) ? 'edit' : 'record',
  }),
  async run(input, context) {
    const { root } = await context.workspace();
    return (await import('./actions')).ACTIONS[input.action](root, input, context);
  },
});
