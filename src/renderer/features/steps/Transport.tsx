import { useQuery } from '@tanstack/react-query';
import { ChevronsLeft, ChevronsRight, Layers, Pause, Play, StepBack, StepForward } from 'lucide-react';
import type { CSSProperties, ReactNode } from 'react';
import { viewQuery, views } from '../../platform/queries';
import { useSession } from '../../session/store';
import { IconButton } from '../../ui/IconButton';
import { Select } from '../../ui/Select';
import { CommandButton } from '../../ui/command-controls';
import { useCommands } from '../../ui/commands';
import { formatCount } from '../../ui/format';
import type { Player } from './player';

/** The controls that move through a pass's steps. */
export function Transport({ player, count }: { player: Player; count: number }): ReactNode {
  const { numbers, index, isPlaying, move, goToTouch } = player;
  const { pass, step, selection } = useSession((state) => state.wanted);
  const goToPass = useSession((state) => state.goToPass);
  const position = step === undefined ? 'Whole pass' : `Step ${formatCount(step)} of ${formatCount(count)}`;
  const previous = { title: 'Previous step', keys: [','], run: () => move(-1) };
  const next = { title: 'Next step', keys: ['.'], run: () => move(1) };
  const previousTouch = { title: 'Previous step that touches the selection', keys: ['<'], run: () => goToTouch(-1) };
  const nextTouch = { title: 'Next step that touches the selection', keys: ['>'], run: () => goToTouch(1) };
  const play = { title: 'Play or pause the steps', keys: ['Space'], run: player.togglePlaying };
  const playButton = { ...play, title: isPlaying ? 'Pause' : 'Play', isDisabled: numbers.length === 0 };
  useCommands('Replay', [next, previous, nextTouch, previousTouch, play]);
  return (
    <>
      {' '}
      <div className="stepper">
        <CommandButton icon={ChevronsLeft} command={{ ...previousTouch, isDisabled: !selection }} />
        <CommandButton icon={StepBack} command={previous} />
        <CommandButton icon={isPlaying ? Pause : Play} command={playButton} />
        <CommandButton icon={StepForward} command={next} />
        <CommandButton icon={ChevronsRight} command={{ ...nextTouch, isDisabled: !selection }} />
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
  const { data } = useQuery(viewQuery('step-facets', views['step-facets'], { sessionId, pass }, {}));
  const { rules = [], functions = [] } = data ?? {};
  return (
    <div className="list-filters row">
      <Select
        label="Rule"
        none="All rules"
        choices={rules.map(({ name, count, isInexact }) => [
          name,
          `${name}${isInexact ? ' ≈' : ''} (${formatCount(count)})`,
        ])}
        value={filter.rule}
        onChange={(rule) => setFilter({ ...filter, rule })}
      />
      <Select
        label="Function"
        none="All functions"
        choices={functions.map(({ id, name, count }) => [String(id), `${name} (${formatCount(count)})`])}
        value={filter.function}
        onChange={(id) => setFilter({ ...filter, function: id })}
      />
      <span className="figure" role="status">
        {message ?? ((filter.rule ?? filter.function) && `${formatCount(numbers.length)} match`)}
      </span>
    </div>
  );
}
