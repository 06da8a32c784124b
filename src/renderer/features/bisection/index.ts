import { SearchAlert } from 'lucide-react';
import type { Feature } from '../../platform/features';
import { navigate } from '../../platform/route';
import { BisectionScreen } from './BisectionScreen';

export const bisection: Feature = {
  screens: [{ name: 'bisection', Screen: BisectionScreen }],
  commands: [{ title: 'Find the breaking pass', icon: SearchAlert, run: ({ id }) => navigate(`#/bisection/${id}`) }],
};
