import type { Subject } from '../../../core/tools/picture';
import type { PictureSet } from '../../../main/features/picture/models';
import type { Mark } from './marks';

export function capitalized(text: string): string {
  return text[0].toUpperCase() + text.slice(1);
}

export function markName(mark: Mark, { kind }: Subject): string {
  if (mark === 'empty') return kind === 'value' ? 'not computed' : 'not covered';
  return mark === 'nan' ? 'NaN' : mark;
}

export function subjectName({ subject, value, outputs }: PictureSet): string {
  if (subject.kind === 'value') return value!.name;
  if (subject.kind === 'steps') return 'Instructions executed';
  return outputs.find(([location]) => location === subject.location)?.[1] ?? 'Output';
}
