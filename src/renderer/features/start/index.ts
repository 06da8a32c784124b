import { House } from 'lucide-react';
import type { Feature } from '../../platform/features';
import { StartScreen } from './StartScreen';

export const start: Feature = {
  screens: [{ name: '', Screen: StartScreen, menu: { label: 'Start screen', icon: House } }],
};
