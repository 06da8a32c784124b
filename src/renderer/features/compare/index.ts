import { GitCompareArrows } from 'lucide-react';
import type { Feature } from '../../platform/features';
import { compareAddress, navigate } from '../../platform/route';
import { CompareScreen } from './CompareScreen';

export const compare: Feature = {
  screens: [{ name: 'compare', Screen: CompareScreen, menu: { label: 'Compare sessions', icon: GitCompareArrows } }],
  commands: [{ title: 'Compare with…', icon: GitCompareArrows, run: ({ id }) => navigate(compareAddress(id)) }],
};
