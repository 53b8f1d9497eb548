import type { Language } from '../language-kit/language';
import { component } from './javascript/component';

export const svelte: Language = { id: 'svelte', name: 'Svelte', extensions: ['svelte'], ...component() };
