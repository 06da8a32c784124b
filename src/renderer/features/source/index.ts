import { FileCode } from 'lucide-react';
import type { Feature } from '../../platform/features';
import { SourceView } from './SourceView';

export const source: Feature = { views: [{ name: 'source', label: 'Source', icon: FileCode, View: SourceView }] };
