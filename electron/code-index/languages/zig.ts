import type { Language } from '../language-kit/language';

export const zig: Language = { id: 'zig', name: 'Zig', extensions: ['zig'] };
