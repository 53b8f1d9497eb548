import { defineTool } from '../../host/tool';
import { intelInput, SYMBOL_EDITS } from './input';

export const codeIntel = defineTool({
  name: 'code_intel',
  description:
    "Navigate and edit code by symbol: search, a symbol's source, a file outline, a ranked repository map, and " +
    'replacing or inserting by symbol. References, callers, definitions, implementations, diagnostics and ' +
    'rename_symbol resolve types through a language server.',
  keywords: [
    'definition',
    'defined',
    'declaration',
    'function',
    'method',
    'class',
    'interface',
    'usage',
    'reference',
    'symbol',
    'outline',
    'used',
    'caller',
    'who calls',
    'implementation',
    'structure',
    'overview',
    'understand codebase',
    'architecture',
    'index',
    'function body',
    'go to definition',
    'repo map',
  ],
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
