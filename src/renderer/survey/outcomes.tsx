import { ArrowDown, ArrowUp, CircleAlert, Equal, type LucideIcon } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Outcome } from '../../main/survey/models';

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

export function formatPercent(percent: number | null): string {
  return percent === null ? 'from 0' : `${percentFormat.format(percent).replace('-', '−')}%`;
}

export function OutcomeLabel({ outcome }: { outcome: Outcome }): ReactNode {
  const { label, icon: Icon } = OUTCOMES[outcome];
  return (
    <span className="survey-outcome" data-outcome={outcome}>
      <Icon size={13} />
      {label}
    </span>
  );
}

export function Percent({ percent }: { percent: number | null }): ReactNode {
  const outcome: Outcome = percent === 0 ? 'same' : (percent ?? 1) > 0 ? 'hurt' : 'helped';
  return <span data-outcome={outcome}>{formatPercent(percent)}</span>;
}
