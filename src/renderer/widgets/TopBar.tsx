import { Menu, Monitor, Moon, Sun } from 'lucide-react';
import { useLayoutEffect, type ReactNode } from 'react';
import { create } from 'zustand';
import { persist } from 'zustand/middleware';
import { Slot, useContributions } from '../platform/features';
import { CommandCentre } from '../platform/palette/CommandCentre';
import { navigate, START_ADDRESS } from '../platform/route';
import { ChoiceMenu } from '../ui/ChoiceMenu';
import { IconButton } from '../ui/IconButton';
import { useCommands } from '../ui/commands';
import logo from './logo.svg';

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

function ScreenMenu(): ReactNode {
  const choices = useContributions('screens').flatMap(({ name, menu }) =>
    menu ? { value: START_ADDRESS + name, ...menu } : [],
  );
  useCommands(
    'Go to',
    choices.map(({ value, label }) => ({ title: label, run: () => navigate(value) })),
  );
  return (
    <ChoiceMenu choices={choices} value={undefined} onChange={navigate}>
      <IconButton icon={Menu} label="Go to" />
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
      <Slot name="topBar" />
      <ThemeMenu />
    </header>
  );
}

/** The top bar of a screen that has only its name to show there. */
export function NamedTopBar({ name }: { name: string }): ReactNode {
  return (
    <TopBar>
      <title>{`${name} – SpirScope`}</title>
      <span className="crumb">/</span>
      <h1 className="session-name">{name}</h1>
    </TopBar>
  );
}
