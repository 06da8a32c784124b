import { Bug } from 'lucide-react';
import type { Feature } from '../../platform/features';
import { DebuggerLink } from './DebuggerLink';
import { DebuggerView } from './DebuggerView';
import { SaveFailure } from './SetupNotices';

export const debugging: Feature = {
  views: [{ name: 'debugger', label: 'Debugger', icon: Bug, View: DebuggerView }],
  slots: { overlays: [DebuggerLink], notices: [SaveFailure] },
};
