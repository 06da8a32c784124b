import { useQuery } from '@tanstack/react-query';
import { ChevronsLeft, ChevronsRight, Layers, Pause, Play, StepBack, StepForward } from 'lucide-react';
import type { CSSProperties, ReactNode } from 'react';
import { bodyOf } from '../../platform/client';
import { paramOf, views } from '../../platform/queries';
import { useSession } from '../../session/store';
import { formatCount } from '../../ui/format';
import { IconButton } from '../../ui/IconButton';
import type { Player } from './player';

/** The controls that move through a pass's steps. */
export function Transport({ player, count }: { player: Player; count: number }): ReactNode {
  const { numbers, index, isPlaying, move, goToTouch } = player;
  const { pass, step, selection } = useSession((state) => state.wanted);
  const goToPass = useSession((state) => state.goToPass);
  const position = step === undefined ? 'Whole pass' : `Step ${formatCount(step)} of ${formatCount(count)}`;
  return (
    <>
      <div className="stepper">
        <IconButton
          icon={ChevronsLeft}
          label="Previous step that touches the selection"
          shortcut="<"
          disabled={!selection}
          onClick={() => goToTouch(-1)}
        />
        <IconButton icon={StepBack} label="Previous step" shortcut="," onClick={() => move(-1)} />
        <IconButton
          icon={isPlaying ? Pause : Play}
          label={isPlaying ? 'Pause' : 'Play'}
          shortcut="Space"
          disabled={numbers.length === 0}
          onClick={player.togglePlaying}
        />
        <IconButton icon={StepForward} label="Next step" shortcut="." onClick={() => move(1)} />
        <IconButton
          icon={ChevronsRight}
          label="Next step that touches the selection"
          shortcut=">"
          disabled={!selection}
          onClick={() => goToTouch(1)}
        />
      </div>
      <input
        type="range"
        className="grow scrubber"
        aria-label="Scrub"
        aria-valuetext={position}
        style={{ '--played': `${(100 * (index + 1)) / Math.max(1, numbers.length)}%` } as CSSProperties}
        min={0}
        max={numbers.length}
        value={index + 1}
        disabled={numbers.length === 0}
        onChange={({ target }) => (target.value === '0' ? goToPass(pass) : player.goToIndex(target.valueAsNumber - 1))}
      />
      <span className="figure step-position">{position}</span>
      <IconButton
        icon={Layers}
        label="Show the whole pass"
        disabled={step === undefined}
        onClick={() => goToPass(pass)}
      />
    </>
  );
}

export function StepFilters({ player: { filter, setFilter, numbers, message } }: { player: Player }): ReactNode {
  const sessionId = useSession((state) => state.session.id);
  const pass = useSession((state) => state.wanted.pass);
  const { data } = useQuery({
    queryKey: ['step-facets', sessionId, pass],
    queryFn: () => bodyOf(views['step-facets'].$get({ param: paramOf({ sessionId, pass }) })),
  });
  return (
    <div className="list-filters row">
      <select
        aria-label="Rule"
        value={filter.rule ?? ''}
        onChange={({ target }) => setFilter({ ...filter, rule: target.value || undefined })}
      >
        <option value="">All rules</option>
        {data?.rules.map(({ name, count, isInexact }) => (
          <option key={name} value={name}>
            {`${name}${isInexact ? ' ≈' : ''} (${formatCount(count)})`}
          </option>
        ))}
      </select>
      <select
        aria-label="Function"
        value={filter.function ?? ''}
        onChange={({ target }) => setFilter({ ...filter, function: target.value || undefined })}
      >
        <option value="">All functions</option>
        {data?.functions.map(({ id, name, count }) => (
          <option key={id} value={id}>
            {`${name} (${formatCount(count)})`}
          </option>
        ))}
      </select>
      <span className="figure" role="status">
        {message ?? ((filter.rule ?? filter.function) && `${formatCount(numbers.length)} match`)}
      </span>
    </div>
  );
}
