import { useQuery } from '@tanstack/react-query';
import { ChevronsUpDown, SquareArrowOutUpRight } from 'lucide-react';
import { Popover } from 'radix-ui';
import type { ReactNode } from 'react';
import type { SessionComparison } from '../../../main/features/compare/sessions';
import { pairViews, sessionTitle, viewQuery } from '../../platform/queries';
import { compareAddress, navigate, sessionAddress } from '../../platform/route';
import { shortHash } from '../../platform/runs/optimizers';
import { useSession } from '../../session/store';
import { Popup } from '../../ui/Popup';
import { useCommands } from '../../ui/commands';
import { SessionList, SideBadge } from './SessionPicker';
import { runTitle, type Side } from './rows';

interface Props {
  readonly side: Side;
  readonly comparison: SessionComparison;
  /** The last that this session has run. */
  readonly pass: number;
}

/** Names one side's session, exchanges it for another, and leads into it at the pass and the selection. */
export function SideHeading({ side, comparison, pass }: Props): ReactNode {
  const session = comparison[side];
  const other = comparison[side === 'a' ? 'b' : 'a'];
  const letter = side.toUpperCase();
  const moment = useSession((state) => state.moment);
  const selected = useSession((state) => state.details?.line.uid);
  const { data: uids } = useQuery({
    ...viewQuery('session-uids', pairViews['session-uids'], moment, { uid: String(selected) }),
    enabled: selected !== undefined,
  });
  const address = uids?.[side] ? sessionAddress(session.id, pass, uids[side]) : sessionAddress(session.id, pass);
  const opening = `Open ${letter} in its session`;
  useCommands('General', [{ title: opening, keys: [`Shift+${letter}`], run: () => navigate(address) }]);
  const exchange = (id: number): void =>
    navigate(side === 'a' ? compareAddress(id, other.id) : compareAddress(other.id, id));
  const { name, version, hash } = session.optimizer;
  const isOtherBuild =
    hash !== undefined &&
    hash !== other.optimizer.hash &&
    name === other.optimizer.name &&
    version === other.optimizer.version;
  return (
    <section className="row" aria-label={`Session ${letter}`}>
      <Popover.Root>
        <Popover.Trigger
          className="button quiet side-trigger"
          title={[sessionTitle(session), runTitle(session), hash && `Build ${shortHash(hash)}`].join('\n').trim()}
        >
          <SideBadge side={side} />
          <span className="side-name">
            <span className="row">
              <strong className="truncate">{session.optimizer.name}</strong>
              <strong>{session.optimizer.version}</strong>
              {isOtherBuild && <span className="muted">{shortHash(hash)}</span>}
            </span>
            <span className="muted truncate">
              {[`#${session.id}`, ...(sessionTitle(session) === sessionTitle(other) ? [] : [sessionTitle(session)])]
                .concat(session.flags.join(' ') || [])
                .join(' · ')}
            </span>
          </span>
          <ChevronsUpDown size={13} className="muted" />
        </Popover.Trigger>
        <Popup className="session-list column" label={`Choose session ${letter}`} collisionPadding={8}>
          <SessionList beside={other} onChoose={exchange} />
        </Popup>
      </Popover.Root>
      <span className="grow" />
      <a className="button quiet session-link" href={address} title={`${opening} (Shift+${letter})`}>
        {pass === 0 ? 'Open the input' : `Open pass ${pass}`}
        <SquareArrowOutUpRight size={12} />
      </a>
    </section>
  );
}
