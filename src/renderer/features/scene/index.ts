import type { Feature } from '../../platform/features';
import { SceneButton, ScenePanel } from './ScenePanel';

export const scene: Feature = {
  sidePanels: [{ name: 'scene', Panel: ScenePanel }],
  slots: { sessionTools: [SceneButton] },
};
