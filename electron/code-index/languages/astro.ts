import type { Language } from '../language-kit/language';
import { blank } from '../language-kit/stand-ins';
import { component } from './javascript/component';

function frontMatterOf(text: string): string {
  const [, fence = '', script = ''] = /^(\s*---)([^]*?\n)---/.exec(text) ?? [];
  return blank(fence) + script + blank(text.slice(fence.length + script.length));
}

export const astro: Language = { id: 'astro', extensions: ['astro'], ...component(frontMatterOf) };
