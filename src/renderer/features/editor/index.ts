import { Pencil } from 'lucide-react';
import type { Feature } from '../../platform/features';
import { EditorView } from './EditorView';

export const editor: Feature = { views: [{ name: 'editor', label: 'Edit', icon: Pencil, View: EditorView }] };
