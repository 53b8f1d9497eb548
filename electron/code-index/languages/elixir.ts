import type { Language } from '../language-kit/language';

export const elixir: Language = { id: 'elixir', name: 'Elixir', extensions: ['ex'] };
