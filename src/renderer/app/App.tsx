import { useQuery } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { Slot, useContributions } from '../platform/features';
import { setupQuery } from '../platform/queries';
import { useRoute } from '../platform/route';
import { FaultBoundary } from '../ui/FaultBoundary';
import { ErrorNotice } from '../ui/Notice';
import { useHostCommands } from './host-commands';

export function App(): ReactNode {
  const { data: setup, error } = useQuery(setupQuery);
  const { screen, ids } = useRoute();
  const screens = useContributions('screens');
  const { Screen } = screens.find(({ name, menu }) => name === screen && (menu ?? ids.length > 0)) ?? screens[0];
  // Only the desktop has menus, and a browser allows a site few open connections.
  useHostCommands(setup?.host === 'desktop');
  if (!setup) return error && <ErrorNotice title="SpirScope did not answer" message={error.message} />;
  return (
    <>
      <FaultBoundary key={screen}>
        <Screen ids={ids} />
      </FaultBoundary>
      <Slot name="dialogs" />
    </>
  );
}
