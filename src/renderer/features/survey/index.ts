import { ChartScatter } from 'lucide-react';
import type { Feature } from '../../platform/features';
import { SurveyScreen } from './SurveyScreen';

export const survey: Feature = {
  screens: [{ name: 'survey', Screen: SurveyScreen, menu: { label: 'Survey a folder', icon: ChartScatter } }],
};
