import { ChartScatter, FolderSearch, GitCompareArrows, History, House, Menu } from 'lucide-react';
import type { ReactNode } from 'react';
import { useCommands } from '../palette/registry';
import { ChoiceMenu } from './ChoiceMenu';
import { IconButton } from './IconButton';
import {
  compareAddress,
  FOLDER_ANALYSIS_ADDRESS,
  HISTORY_ADDRESS,
  navigate,
  START_ADDRESS,
  SURVEY_ADDRESS,
} from './route';

const SCREENS = [
  { value: HISTORY_ADDRESS, label: 'History', icon: History },
  { value: compareAddress(), label: 'Compare sessions', icon: GitCompareArrows },
  { value: SURVEY_ADDRESS, label: 'Survey a folder', icon: ChartScatter },
  { value: FOLDER_ANALYSIS_ADDRESS, label: 'Analyse a folder', icon: FolderSearch },
] as const;

const CHOICES = [{ value: START_ADDRESS, label: 'Start screen', icon: House }, ...SCREENS];

export function ScreenMenu(): ReactNode {
  useCommands(
    'Go to',
    CHOICES.map(({ value, label }) => ({ title: label, run: () => navigate(value) })),
  );
  return (
    <ChoiceMenu choices={CHOICES} value={undefined} onChange={navigate}>
      <IconButton icon={Menu} label="Go to" />
    </ChoiceMenu>
  );
}
