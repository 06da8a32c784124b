import { Workflow } from 'lucide-react';
import type { Feature } from '../../platform/features';
import { CfgView } from './CfgView';

export const cfg: Feature = {
  views: [{ name: 'cfg', label: 'CFG', icon: Workflow, View: CfgView, isComparable: true }],
};
