import type { Language } from '../language-kit/language';

export const haskell: Language = { id: 'haskell', name: 'Haskell', extensions: ['hs'] };
