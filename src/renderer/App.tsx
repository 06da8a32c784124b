import { useQuery } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { FolderAnalysisScreen } from './analysis/FolderAnalysisScreen';
import { setupQuery } from './api/queries';
import { BisectionScreen } from './bisection/BisectionScreen';
import { CompareScreen } from './compare/CompareScreen';
import { HistoryScreen } from './history/HistoryScreen';
import { OutcomeToast } from './history/OutcomeToast';
import { RunDialog } from './pipeline/RunDialog';
import { SessionScreen } from './session/SessionScreen';
import { SettingsDialog } from './settings/SettingsDialog';
import { useHostCommands } from './shell/commands';
import { DropTarget } from './shell/DropTarget';
import { FaultBoundary } from './shell/FaultBoundary';
import { ErrorNotice } from './shell/Notice';
import { useRoute } from './shell/route';
import { StartScreen } from './start/StartScreen';
import { SurveyScreen } from './survey/SurveyScreen';

export function App(): ReactNode {
  const { data: setup, error } = useQuery(setupQuery);
  const { screen } = useRoute();
  // Only the desktop has menus, and a browser allows a site few open connections.
  useHostCommands(setup?.host === 'desktop');
  if (!setup) return error && <ErrorNotice title="SpirScope did not answer" message={error.message} />;
  return (
    <>
      <FaultBoundary key={screen}>
        <Screen />
      </FaultBoundary>
      <RunDialog />
      <SettingsDialog />
      <OutcomeToast />
      <DropTarget />
    </>
  );
}

function Screen(): ReactNode {
  const { screen, ids } = useRoute();
  const id = ids.at(0);
  if (screen === 'session' && id !== undefined)
    return <SessionScreen key={ids.join()} id={id} pass={ids.at(1)} uid={ids.at(2)} step={ids.at(3)} />;
  if (screen === 'bisection' && id !== undefined) return <BisectionScreen key={id} sessionId={id} />;
  if (screen === 'compare') return <CompareScreen key={ids.slice(0, 2).join()} ids={ids} />;
  if (screen === 'history') return <HistoryScreen />;
  if (screen === 'survey') return <SurveyScreen />;
  if (screen === 'analysis') return <FolderAnalysisScreen />;
  return <StartScreen />;
}
