import { Braces } from 'lucide-react';
import type { Feature } from '../../platform/features';
import { DecompiledView } from './DecompiledView';

export const decompiled: Feature = {
  views: [{ name: 'decompiled', label: 'Decompiled', icon: Braces, View: DecompiledView, isComparable: true }],
};
