import { History } from 'lucide-react';
import type { Feature } from '../../platform/features';
import { HistoryScreen } from './HistoryScreen';
import { OutcomeToast } from './OutcomeToast';
import { RecentSessions } from './RecentSessions';
import { SessionTitle } from './SessionTitle';
import { importIfSessions } from './actions';

export const history: Feature = {
  screens: [{ name: 'history', Screen: HistoryScreen, menu: { label: 'History', icon: History } }],
  importers: [importIfSessions],
  slots: { dialogs: [OutcomeToast], besideStart: [RecentSessions], sessionTitle: [SessionTitle] },
};
