import { Monitor, Moon, Sun } from 'lucide-react';
import { useLayoutEffect, type ReactNode } from 'react';
import { create } from 'zustand';
import { persist } from 'zustand/middleware';
import { CommandCentre } from '../palette/CommandCentre';
import { useCommands } from '../palette/registry';
import { SettingsButton } from '../settings/SettingsDialog';
import { ChoiceMenu } from './ChoiceMenu';
import { IconButton } from './IconButton';
import logo from './logo.svg';
import { START_ADDRESS } from './route';
import { ScreenMenu } from './ScreenMenu';

const THEMES = [
  { value: 'system', label: 'System', icon: Monitor },
  { value: 'light', label: 'Light', icon: Sun },
  { value: 'dark', label: 'Dark', icon: Moon },
] as const;

interface Preference {
  readonly theme: (typeof THEMES)[number]['value'];
}

const useTheme = create<Preference>()(persist((): Preference => ({ theme: 'system' }), { name: 'theme' }));

function ThemeMenu(): ReactNode {
  const { theme } = useTheme();
  useLayoutEffect(() => {
    document.documentElement.dataset.theme = theme;
  }, [theme]);
  useCommands(
    'Theme',
    THEMES.map(({ value, label }) => ({ title: `${label} theme`, run: () => useTheme.setState({ theme: value }) })),
  );
  return (
    <ChoiceMenu choices={THEMES} value={theme} onChange={(chosen) => useTheme.setState({ theme: chosen })}>
      <IconButton icon={THEMES.find(({ value }) => value === theme)?.icon ?? Monitor} label="Theme" />
    </ChoiceMenu>
  );
}

export function TopBar({ children }: { children?: ReactNode }): ReactNode {
  return (
    <header className="top-bar">
      <a className="brand" href={START_ADDRESS} title="Start screen">
        <img src={logo} alt="" width={20} height={20} />
        SpirScope
      </a>
      <div className="row grow">{children}</div>
      <CommandCentre />
      <ScreenMenu />
      <SettingsButton />
      <ThemeMenu />
    </header>
  );
}
