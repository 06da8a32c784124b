import { useQuery } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { setupQuery } from './api/queries';
import { RunDialog } from './pipeline/RunDialog';
import { SessionScreen } from './session/SessionScreen';
import { SettingsDialog } from './settings/SettingsDialog';
import { useHostCommands } from './shell/commands';
import { DropTarget } from './shell/DropTarget';
import { ErrorNotice } from './shell/Notice';
import { useSessionId } from './shell/route';
import { StartScreen } from './start/StartScreen';

export function App(): ReactNode {
  const { data: setup, error } = useQuery(setupQuery);
  const sessionId = useSessionId();
  // Only the desktop has menus, and a browser allows a site few open connections.
  useHostCommands(setup?.host === 'desktop');
  if (!setup) return error && <ErrorNotice title="SpirScope did not answer" message={error.message} />;
  return (
    <>
      {sessionId === undefined ? <StartScreen /> : <SessionScreen key={sessionId} id={sessionId} />}
      <RunDialog />
      <SettingsDialog />
      <DropTarget />
    </>
  );
}
