import type { ServerChoice } from '../../language-kit/server-rules';

export const SCRIPT_SERVER: ServerChoice = {
  languages: 'TypeScript and JavaScript',
  install: 'Run `npm install -g typescript@7`, or for an older TypeScript `npm install -g typescript-language-server`',
  documentIds: { jsx: 'javascriptreact', tsx: 'typescriptreact' },
  servers: [
    {
      name: 'tsc',
      programs: ['tsc'],
      namesOneOfUnion: true,
      args: ['--lsp', '--stdio'],
      since: { package: 'typescript', major: 7 },
      settings: {
        typescript: { disableAutomaticTypeAcquisition: true },
        'js/ts': { tsserver: { automaticTypeAcquisition: { enabled: false } } },
      },
    },
    {
      name: 'typescript-language-server',
      programs: ['typescript-language-server'],
      namesOneOfUnion: true,
      args: ['--stdio'],
      // Its second, syntax-only process would answer from one file while the project loads.
      options: { disableAutomaticTypingAcquisition: true, tsserver: { useSyntaxServer: 'never' } },
    },
  ],
};
