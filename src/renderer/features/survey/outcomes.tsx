import { ArrowDown, ArrowUp, CircleAlert, Equal, type LucideIcon } from 'lucide-react';
import type { ReactNode } from 'react';
import { worseningOf } from '../../../core/tools/gpu/driver-metrics';
import type { SurveyMetric } from '../../../core/tools/survey/metrics';
import type { Outcome } from '../../../main/features/survey/models';
import { formatCount } from '../../ui/format';

export const OUTCOMES: Readonly<Record<Outcome, { readonly label: string; readonly icon: LucideIcon }>> = {
  helped: { label: 'Helped', icon: ArrowDown },
  hurt: { label: 'Hurt', icon: ArrowUp },
  same: { label: 'Same', icon: Equal },
  failed: { label: 'Failed', icon: CircleAlert },
};

const percentFormat = new Intl.NumberFormat('en', {
  maximumFractionDigits: 1,
  maximumSignificantDigits: 2,
  roundingPriority: 'morePrecision',
  signDisplay: 'exceptZero',
});

const compactFormat = new Intl.NumberFormat('en', { notation: 'compact', maximumSignificantDigits: 4 });
const scientificFormat = new Intl.NumberFormat('en', { notation: 'scientific' });

/** Nested loops make estimates that no column could hold in full. */
export function formatFigure(value: number, fullBelow = 1e8): string {
  const size = Math.abs(value);
  return size < fullBelow ? formatCount(value) : (size < 1e15 ? compactFormat : scientificFormat).format(value);
}

export function formatPercent(percent: number | null): string {
  if (percent === null) return 'from 0';
  return percent >= 1e4 ? `+${formatFigure(percent, 0)}%` : `${percentFormat.format(percent).replace('-', '−')}%`;
}

export function OutcomeLabel({ outcome, metric }: { outcome: Outcome; metric: SurveyMetric }): ReactNode {
  const { label, icon: Icon } = OUTCOMES[outcome];
  // The arrow shows which way the figure went.
  const isFlipped = worseningOf(metric) < 0 && outcome !== 'failed';
  return (
    <span className="survey-outcome" data-outcome={outcome}>
      <Icon size={13} style={isFlipped ? { rotate: '180deg' } : undefined} />
      {label}
    </span>
  );
}

export function Percent({ percent, metric }: { percent: number | null; metric: SurveyMetric }): ReactNode {
  const outcome: Outcome = percent === 0 ? 'same' : worseningOf(metric) * (percent ?? 1) > 0 ? 'hurt' : 'helped';
  return <span data-outcome={outcome}>{formatPercent(percent)}</span>;
}
