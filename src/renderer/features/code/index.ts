import { Code } from 'lucide-react';
import type { Feature } from '../../platform/features';
import { CodeView } from './CodeView';

export const code: Feature = {
  views: [{ name: 'code', label: 'Code', icon: Code, View: CodeView, isComparable: true }],
};
