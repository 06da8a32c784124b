import { useQuery } from '@tanstack/react-query';
import { ChevronsLeft, ChevronsRight, Layers, Pause, Play, StepBack, StepForward } from 'lucide-react';
import { useState, type CSSProperties, type ReactNode } from 'react';
import { viewQuery, views } from '../../platform/queries';
import { meets, useSession, useSessionStore } from '../../session/store';
import { IconButton } from '../../ui/IconButton';
import { Select } from '../../ui/Select';
import { CommandButton } from '../../ui/command-controls';
import { useCommands } from '../../ui/commands';
import { formatCount } from '../../ui/format';
import { indexOf, markedStep, type Player } from './player';

/** The controls that move through a pass's steps. */
export function Transport({ player, count }: { player: Player; count: number }): ReactNode {
  const { numbers, isPlaying, move, goToTouch } = player;
  const pass = useSession((state) => state.wanted.pass);
  const selection = useSession((state) => state.wanted.selection);
  const isStepping = useSession((state) => state.wanted.step !== undefined);
  const goToPass = useSession((state) => state.goToPass);
  const previous = { title: 'Previous step', keys: [','], run: () => move(-1) };
  const next = { title: 'Next step', keys: ['.'], run: () => move(1) };
  const previousTouch = { title: 'Previous step that touches the selection', keys: ['<'], run: () => goToTouch(-1) };
  const nextTouch = { title: 'Next step that touches the selection', keys: ['>'], run: () => goToTouch(1) };
  const play = { title: 'Play or pause the steps', keys: ['Space'], run: player.togglePlaying };
  const playButton = { ...play, title: isPlaying ? 'Pause' : 'Play', isDisabled: numbers.length === 0 };
  useCommands('Replay', [next, previous, nextTouch, previousTouch, play]);
  return (
    <>
      <div className="stepper">
        <CommandButton icon={ChevronsLeft} command={{ ...previousTouch, isDisabled: !selection }} />
        <CommandButton icon={StepBack} command={previous} />
        <CommandButton icon={isPlaying ? Pause : Play} command={playButton} />
        <CommandButton icon={StepForward} command={next} />
        <CommandButton icon={ChevronsRight} command={{ ...nextTouch, isDisabled: !selection }} />
      </div>
      <Scrubber player={player} count={count} />
      <IconButton icon={Layers} label="Show the whole pass" disabled={!isStepping} onClick={() => goToPass(pass)} />
    </>
  );
}

function Scrubber({ player, count }: { player: Player; count: number }): ReactNode {
  const { numbers } = player;
  const store = useSessionStore();
  // The thumb stays under the pointer, and does not wait for the views.
  const [scrubbed, setScrubbed] = useState<object>();
  const step = useSession((state) => (state.wanted === scrubbed ? state.wanted.step : markedStep(state)));
  const isBusy = useSession((state) => !meets(state, state.wanted));
  const index = indexOf(step, player);
  const scrubTo = (value: number): void => {
    const { goToPass, wanted } = store.getState();
    if (value === 0) goToPass(wanted.pass);
    else player.goToIndex(value - 1);
    setScrubbed(store.getState().wanted);
  };
  const position = step === undefined ? 'Whole pass' : `Step ${formatCount(step)} of ${formatCount(count)}`;
  return (
    <>
      <input
        type="range"
        className="grow scrubber"
        aria-label="Scrub"
        aria-valuetext={position}
        aria-busy={isBusy}
        style={{ '--played': `${(100 * (index + 1)) / Math.max(1, numbers.length)}%` } as CSSProperties}
        min={0}
        max={numbers.length}
        value={index + 1}
        disabled={numbers.length === 0}
        onChange={({ target }) => scrubTo(target.valueAsNumber)}
      />
      <span className="figure step-position">{position}</span>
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
