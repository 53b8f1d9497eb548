import type { Handlers } from '@shared/contract/channel';
import { desktopChannels } from '@shared/contract/desktop';
import { DeckhandError } from '@shared/errors';

export type DesktopHandlers = Handlers<typeof desktopChannels>;

function desktopOnly(): never {
  throw new DeckhandError('DESKTOP_ONLY', 'A browser cannot do this.', 'Use the desktop app.');
}

export const withoutDesktop = Object.fromEntries(
  Object.keys(desktopChannels).map((name) => [name, desktopOnly]),
) as Record<keyof DesktopHandlers, () => never>;
