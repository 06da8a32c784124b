import type { Feature } from '../../platform/features';
import { ConstantFields } from './ConstantFields';
import { SceneButton, ScenePanel } from './ScenePanel';

export const scene: Feature = {
  sidePanels: [{ name: 'scene', Panel: ScenePanel }],
  slots: { sessionTools: [SceneButton], aboveFigures: [ConstantFields] },
};
