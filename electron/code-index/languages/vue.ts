import type { Language } from '../language-kit/language';
import { component } from './javascript/component';

export const vue: Language = { id: 'vue', name: 'Vue', extensions: ['vue'], ...component() };
