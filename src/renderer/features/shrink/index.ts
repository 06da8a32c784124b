import './shrink.css';
import type { Feature } from '../../platform/features';
import { ReportScreen, ShrunkNotice } from './Report';
import { ShrinkScreen } from './ShrinkScreen';

export const shrink: Feature = {
  screens: [
    { name: 'shrink', Screen: ShrinkScreen },
    { name: 'report', Screen: ReportScreen },
  ],
  slots: { notices: [ShrunkNotice] },
};
