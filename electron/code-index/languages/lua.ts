import type { Language } from '../language-kit/language';

export const lua: Language = {
  id: 'lua',
  name: 'Lua',
  extensions: ['lua'],
  paths: { folderEntry: /(^|\/)init\.lua$/ },
};
