import { CircleDashed, CircleQuestionMark, Equal, EqualApproximately, Image } from 'lucide-react';
import type { ReactNode } from 'react';
import type { PassChange } from '../../../main/features/picture/models';
import { useSession } from '../../session/store';
import { plural } from '../../ui/format';
import { useCheck } from './check';

const ICONS = { same: Equal, rounding: EqualApproximately, changed: Image, unknown: CircleQuestionMark };

function describe(change: PassChange | undefined): string {
  if (!change) return 'Picture not drawn';
  if (change.verdict === 'unknown') return `Picture not compared: ${change.reason}`;
  if (change.verdict === 'same') return 'Same picture';
  const pixels = `${plural(change.differing, 'pixel')} since ${change.since ? `pass ${change.since}` : 'the input'}`;
  return change.verdict === 'changed' ? `Picture changed: ${pixels}` : `Picture rounded otherwise: ${pixels}`;
}

/** Once a check has begun, every pass that changed the module has one, so that none looks unchanged by default. */
export function ChangeMark({ pass }: { pass: number }): ReactNode {
  const isActive = useSession(({ session }) => pass > 0 && session.passes[pass - 1].steps > 0);
  return isActive && <ActiveMark pass={pass} />;
}

function ActiveMark({ pass }: { pass: number }): ReactNode {
  const { check } = useCheck();
  if (!check) return null;
  const change = check.changes.get(pass);
  const [Icon, label] = [change ? ICONS[change.verdict] : CircleDashed, describe(change)];
  return (
    <span className="picture-mark" data-verdict={change?.verdict} role="img" aria-label={label} title={label}>
      <Icon size={12} />
    </span>
  );
}
