import type { Feature } from '../../platform/features';
import { SettingsButton, SettingsDialog } from './SettingsDialog';

export const settings: Feature = { slots: { dialogs: [SettingsDialog], topBar: [SettingsButton] } };
