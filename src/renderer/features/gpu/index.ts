import { Cpu } from 'lucide-react';
import type { Feature } from '../../platform/features';
import { GpuView } from './GpuView';
import { RealFigures } from './RealFigures';

export const gpu: Feature = {
  views: [{ name: 'gpu', label: 'GPU', icon: Cpu, View: GpuView, isComparable: true }],
  slots: { aboveEstimates: [RealFigures] },
};
