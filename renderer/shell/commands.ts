import { create } from 'zustand';
import { NUMBERED_SCREENS, type PageCommand, SCREEN_IDS } from '@shared/screens';
import { attempt } from '../data/attempt';
import { isDesktop } from '../data/bridge';
import { navigate, showSession } from '../data/navigation';
import { pickWorkspace } from '../workspaces/add-workspace';

export const usePalette = create(() => ({ open: false }));

const isMac = navigator.userAgent.includes('Mac');

export const PALETTE_KEYS = isMac ? '⌘K' : 'Ctrl K';

/** A browser keeps Ctrl and a number for its tabs. */
export function screenKeys(index: number): string {
  const modifier = isDesktop ? (isMac ? '⌘' : 'Ctrl ') : isMac ? '⌥' : 'Alt ';
  return `${modifier}${index + 1}`;
}

const isForSession = (command: string): command is `session:${string}` => command.startsWith('session:');

export function runCommand(command: PageCommand): void {
  if (command === 'palette') usePalette.setState({ open: true });
  else if (isForSession(command)) showSession(command.slice('session:'.length));
  else if (command !== 'add-workspace') navigate({ screen: command, guiding: false });
  else if (isDesktop) attempt(pickWorkspace);
  else navigate({ screen: 'workspaces', params: { add: '1' } });
}

function onKeyDown(event: KeyboardEvent): void {
  const { key, code, ctrlKey, metaKey, altKey, target } = event;
  if (document.querySelector('dialog[open]')) return;
  const isTyping =
    target instanceof HTMLElement && target.matches('textarea, input:not([type=checkbox], [type=radio])');
  // On a Mac, Option and a number types a character.
  const isNumberKey = altKey && !ctrlKey && !(isMac && isTyping);
  const screen = isNumberKey ? NUMBERED_SCREENS[Number(/^Digit(\d)$/.exec(code)?.[1]) - 1] : undefined;
  const search = key === '/' && !isTyping && document.querySelector<HTMLElement>('main input[type=search]');
  if (key === 'k' && (isMac ? metaKey : ctrlKey)) runCommand('palette');
  else if (screen) runCommand(screen);
  else if (search) search.focus();
  else return;
  event.preventDefault();
}

/** Listens to the keyboard and to the desktop app, which names a command in the address if it opens a window for it. */
export function listenForCommands(): void {
  addEventListener('keydown', onKeyDown);
  window.deckhand?.onCommand(runCommand);
  const named = new URLSearchParams(location.hash.slice(1)).get('command') ?? '';
  const command = isForSession(named)
    ? named
    : [...SCREEN_IDS, 'palette' as const, 'add-workspace' as const].find((known) => known === named);
  if (!isDesktop || !command) return;
  history.replaceState(null, '', '/');
  runCommand(command);
}
