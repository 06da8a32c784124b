import type { Feature } from '../../platform/features';
import { Inspector, InspectorButton } from './Inspector';
import { remarkedQuery, RemarkMark } from './remarked';

export const inspector: Feature = {
  sidePanels: [{ name: 'inspector', Panel: Inspector }],
  rowMarks: [{ query: remarkedQuery, Mark: RemarkMark }],
  slots: { sessionTools: [InspectorButton] },
};
