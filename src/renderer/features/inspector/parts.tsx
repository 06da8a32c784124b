import { useState, type ReactNode } from 'react';
import type { Excerpt } from '../../../main/features/replay/models';
import { Tokens, truncated } from '../../widgets/code/Tokens';
import { useSession } from '../../session/store';
import { formatCount } from '../../ui/format';

/** Of a long list, this many items show at each end. */
const KEPT_AT_ENDS = 8;
const MAX_COLUMNS = 160;

interface QuestionProps {
  readonly title: string;
  readonly error: Error | null;
  /** While true, the answer is that of an earlier moment, or missing. */
  readonly isBusy: boolean;
  readonly children: ReactNode;
}

export function Question({ title, error, isBusy, children }: QuestionProps): ReactNode {
  return (
    <details className="question" open aria-label={title} aria-busy={isBusy && !error}>
      <summary className="section-title">{title}</summary>
      <div>{error ? <p role="alert">{error.message}</p> : children}</div>
    </details>
  );
}

/** An instruction that a click or Enter selects. */
export function Instruction({ uid, tokens }: Excerpt): ReactNode {
  const select = useSession((state) => state.select);
  return (
    <button type="button" className="instruction mono" onClick={() => select(uid)}>
      <Tokens tokens={truncated(tokens, MAX_COLUMNS)} />
    </button>
  );
}

/** The items of a list, with its middle left out until it is asked for. */
export function Abridged<Item>({
  items,
  children,
}: {
  items: readonly Item[];
  children: (item: Item, index: number) => ReactNode;
}): ReactNode {
  const [isWhole, setWhole] = useState(false);
  const hiddenCount = items.length - 2 * KEPT_AT_ENDS;
  return items.map((item, index) => {
    if (isWhole || hiddenCount < 3 || index < KEPT_AT_ENDS || index >= KEPT_AT_ENDS + hiddenCount) {
      return children(item, index);
    }
    return (
      index === KEPT_AT_ENDS && (
        <li key="rest">
          <button type="button" className="place" onClick={() => setWhole(true)}>
            Show {formatCount(hiddenCount)} more
          </button>
        </li>
      )
    );
  });
}
