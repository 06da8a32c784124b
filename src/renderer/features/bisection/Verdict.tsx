import type { LucideIcon } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Bisection } from '../../../main/bisection/models';
import { asSentence } from '../../ui/format';
import { Note } from '../../ui/Notice';

interface Props {
  readonly verdict: Bisection['verdict'];
  readonly icon: LucideIcon;
  readonly title: ReactNode;
  readonly message: ReactNode;
  /** What can be done next. */
  readonly children: ReactNode;
}

export function Verdict({ verdict, icon: Icon, title, message, children }: Props): ReactNode {
  return (
    <div className="bisection-verdict" data-verdict={verdict}>
      <Icon size={22} />
      <div className="grow" role="alert">
        <h2>{title}</h2>
        <p>{message}</p>
      </div>
      <div className="row">{children}</div>
    </div>
  );
}

export function Notes({ notes }: Pick<Bisection, 'notes'>): ReactNode {
  return notes.map((note) => <Note key={note}>{asSentence(note)}</Note>);
}
