import { Image } from 'lucide-react';
import type { Feature } from '../../platform/features';
import { ChangeMark } from './ChangeMark';
import { PictureView } from './PictureView';

export const picture: Feature = {
  views: [{ name: 'picture', label: 'Picture', icon: Image, View: PictureView, isComparable: true }],
  slots: { passMarks: [ChangeMark] },
};
