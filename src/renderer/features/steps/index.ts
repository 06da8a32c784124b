import type { Feature } from '../../platform/features';
import { WithDock } from './Dock';

export const steps: Feature = { docks: [WithDock] };
