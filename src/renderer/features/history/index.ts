import { History } from 'lucide-react';
import type { Feature } from '../../platform/features';
import { HistoryScreen } from './HistoryScreen';
import { LeftDrafts } from './LabelFields';
import { OutcomeToast } from './OutcomeToast';
import { RecentSessions } from './RecentSessions';
import { ReplacedHistory } from './ReplacedHistory';
import { SessionTitle } from './SessionTitle';
import { UnsavedRuns } from './UnsavedRuns';
import { importIfSessions } from './actions';

export const history: Feature = {
  screens: [{ name: 'history', Screen: HistoryScreen, menu: { label: 'History', icon: History } }],
  importers: [importIfSessions],
  slots: {
    dialogs: [OutcomeToast, UnsavedRuns, ReplacedHistory, LeftDrafts],
    besideStart: [RecentSessions],
    sessionTitle: [SessionTitle],
  },
};
