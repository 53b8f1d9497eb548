import type { ReactNode } from 'react';
import { isDesktop, refreshEverything, request } from '../data/bridge';
import { useAction } from '../data/use-action';
import { useQuery } from '../data/use-query';
import { Section } from '../ui/section';
import { Segmented } from '../ui/segmented';
import { Switch } from '../ui/switch';
import { Setting } from './setting';

const THEME_LABELS = { system: 'System', light: 'Light', dark: 'Dark' };

function desktopOnly(text: string): string {
  return isDesktop ? text : `${text} Only in the desktop app.`;
}

export function General(): ReactNode {
  const { data: preferences } = useQuery('preferences.get', {}, ['settings']);
  const { data: startsAtLogin = false } = useQuery('desktop.startsAtLogin', {}, []);
  const [theming, starting, closing, notifying] = [useAction(), useAction(), useAction(), useAction()];
  return (
    <Section title="General">
      <ul className="list">
        <Setting
          title="Theme"
          text="Follow the system, or keep one look."
          action={theming}
          control={
            <Segmented
              label="Theme"
              options={THEME_LABELS}
              value={preferences?.theme}
              onChange={(theme) => theming.run(() => request('preferences.set', { theme }))}
            />
          }
        />
        <Setting
          title="Start at login"
          text={desktopOnly('Starts in the tray, ready for approvals.')}
          action={starting}
          control={
            <Switch
              hideLabel
              label="Start at login"
              disabled={!isDesktop}
              checked={startsAtLogin}
              onChange={(enabled) =>
                starting.run(() => request('desktop.setStartAtLogin', { enabled }).then(refreshEverything))
              }
            />
          }
        />
        <Setting
          title="Close to tray"
          text={desktopOnly('Closing the window leaves approvals and HTTP running.')}
          action={closing}
          control={
            <Switch
              hideLabel
              label="Close to tray"
              disabled={!isDesktop}
              checked={preferences?.closeToTray ?? true}
              onChange={(closeToTray) => closing.run(() => request('preferences.set', { closeToTray }))}
            />
          }
        />
        <Setting
          title="Notify when an agent stops"
          text={desktopOnly('When one waits for you or is interrupted, unless this window is in front.')}
          action={notifying}
          control={
            <Switch
              hideLabel
              label="Notify when an agent stops"
              disabled={!isDesktop}
              checked={preferences?.notifyOfSessions ?? false}
              onChange={(notifyOfSessions) => notifying.run(() => request('preferences.set', { notifyOfSessions }))}
            />
          }
        />
      </ul>
    </Section>
  );
}
