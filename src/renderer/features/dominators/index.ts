import { Network } from 'lucide-react';
import type { Feature } from '../../platform/features';
import { DominatorsView } from './DominatorsView';

export const dominators: Feature = {
  views: [{ name: 'dominators', label: 'Dominators', icon: Network, View: DominatorsView }],
};
