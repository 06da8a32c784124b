import { useQuery } from '@tanstack/react-query';
import { Download, Highlighter, Sun } from 'lucide-react';
import type { ReactNode } from 'react';
import type { PictureSet, Reference } from '../../../main/features/picture/models';
import { sessionsQuery, sessionTitle } from '../../platform/queries';
import { useIsPair, useSession } from '../../session/store';
import { IconButton } from '../../ui/IconButton';
import { Segments } from '../../ui/Segments';
import { Select } from '../../ui/Select';
import { CommandMenu } from '../../ui/command-controls';
import type { Command } from '../../ui/commands';
import { CHANNELS, useChoices } from './state';
import { KINDS, MAX_EXPOSURE } from './commands';

const MAX_OFFERED_SESSIONS = 20;

function ReferenceSelect(): ReactNode {
  const { id, fileName } = useSession((state) => state.session);
  const isAtStep = useSession(({ moment }) => moment.step !== undefined);
  const { reference, choose } = useChoices();
  const { data: sessions = [] } = useQuery(sessionsQuery);
  const others = sessions.filter((other) => other.id !== id && (other.fileName === fileName || other.id === reference));
  const choices: [Reference, string][] = [
    ['input', 'Against the input'],
    ['previous', `Against the ${isAtStep ? 'step' : 'pass'} before`],
    ...others
      .slice(0, MAX_OFFERED_SESSIONS)
      .map((other): [Reference, string] => [
        other.id,
        `Against session ${other.id}: ${sessionTitle(other)} ${other.flags.join(' ')}`,
      ]),
  ];
  return (
    <Select
      label="Difference"
      none="No difference"
      choices={choices}
      value={reference}
      onChange={(chosen) => choose({ reference: chosen, side: 'difference' })}
    />
  );
}

export function Toolbar({ set, saves }: { set: PictureSet | undefined; saves: readonly Command[] }): ReactNode {
  const isPair = useIsPair();
  const { kind, location, reference, side, channel, exposure, isSrgb, hasMarks, choose } = useChoices();
  const shownKind = set?.subject.kind ?? 'output';
  return (
    <div className="view-toolbar picture-toolbar">
      <Segments
        label="What the picture shows"
        choices={KINDS}
        value={kind ?? shownKind}
        onChange={(kind) => choose({ kind })}
      />
      {set && set.outputs.length > 1 && shownKind === 'output' && (
        <Select
          label="Output"
          choices={set.outputs}
          value={location ?? set.outputs[0][0]}
          onChange={(location) => choose({ location })}
        />
      )}
      {!isPair && <ReferenceSelect />}
      {reference !== undefined && (
        <Segments
          label="Side of the difference"
          choices={{ other: isPair ? 'A' : 'Other', shown: isPair ? 'B' : 'This', difference: 'Difference' }}
          value={side}
          onChange={(side) => choose({ side })}
        />
      )}
      <span className="row picture-display">
        <Segments label="Channels" choices={CHANNELS} value={channel} onChange={(channel) => choose({ channel })} />
        <label className="picture-exposure" title="Exposure, in stops">
          <Sun size={14} />
          <input
            type="number"
            aria-label="Exposure"
            min={-MAX_EXPOSURE}
            max={MAX_EXPOSURE}
            step="any"
            placeholder="0"
            value={exposure || ''}
            onChange={({ target }) => target.validity.valid && choose({ exposure: target.valueAsNumber || 0 })}
          />
        </label>
        <span className="row picture-tools">
          <button
            type="button"
            className="picture-toggle"
            title="Take the colours as linear, and encode them as an sRGB target would"
            aria-pressed={isSrgb}
            disabled={shownKind !== 'output'}
            onClick={() => choose({ isSrgb: !isSrgb })}
          >
            sRGB
          </button>
          <IconButton
            icon={Highlighter}
            label="Mark NaN, infinite and discarded pixels"
            aria-pressed={hasMarks}
            onClick={() => choose({ hasMarks: !hasMarks })}
          />
          <CommandMenu icon={Download} label="Save the picture" commands={saves} />
        </span>
      </span>
    </div>
  );
}
