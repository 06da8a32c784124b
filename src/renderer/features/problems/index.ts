import type { Feature } from '../../platform/features';
import { Problems } from './Problems';

export const problems: Feature = { slots: { notices: [Problems] } };
