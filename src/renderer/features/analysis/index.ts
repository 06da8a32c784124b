import { FolderSearch, Gauge } from 'lucide-react';
import { METRICS } from '../../../core/tools/report/model/metrics';
import { queryClient } from '../../platform/client';
import type { Feature } from '../../platform/features';
import { measurementQuery } from '../../session/measurements';
import { AnalysisOverlay } from './AnalysisOverlay';
import { AnalysisView } from './AnalysisView';
import { FolderAnalysisScreen } from './FolderAnalysisScreen';

export const analysis: Feature = {
  views: [{ name: 'analysis', label: 'Analysis', icon: Gauge, View: AnalysisView }],
  screens: [
    { name: 'analysis', Screen: FolderAnalysisScreen, menu: { label: 'Analyse a folder', icon: FolderSearch } },
  ],
  plots: METRICS.map(({ name, label }) => ({
    name,
    label,
    measure: async (module) => (await queryClient.query(measurementQuery(module))).metrics?.[name],
  })),
  slots: { overlays: [AnalysisOverlay] },
};
