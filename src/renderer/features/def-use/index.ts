import { Waypoints } from 'lucide-react';
import type { Feature } from '../../platform/features';
import { DefUseView } from './DefUseView';

export const defUse: Feature = { views: [{ name: 'def-use', label: 'Def-use', icon: Waypoints, View: DefUseView }] };
