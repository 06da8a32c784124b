import { useMutation, useQuery } from '@tanstack/react-query';
import { ArrowDown, ArrowUp, Download } from 'lucide-react';
import { useRef, type KeyboardEvent, type ReactNode, type RefObject } from 'react';
import { queryClient } from '../../platform/client';
import { paramOf } from '../../platform/queries';
import { save } from '../../platform/save';
import { useSessionStore } from '../../session/store';
import { ErrorNotice } from '../../ui/Notice';
import { CommandButton, CommandMenu } from '../../ui/command-controls';
import { useCommands, type Command } from '../../ui/commands';
import { formatCount, plural } from '../../ui/format';
import { ChangeCount } from '../../widgets/code/Tokens';
import { decompiledTextQuery, type ExportLanguage } from '../../widgets/decompiled/queries';
import type { Follower, Frame } from './follower';
import { hunksQuery, matchesQuery } from './requests';

const CHANGES = ['added', 'removed', 'changed'] as const;
const EXTENSIONS: Readonly<Record<ExportLanguage, string>> = { glsl: 'glsl', hlsl: 'hlsl', msl: 'metal' };
const LANGUAGES = Object.keys(EXTENSIONS) as ExportLanguage[];

interface Props {
  readonly frame: Frame | undefined;
  readonly follower: Follower;
  /** That of the text. */
  readonly area: RefObject<HTMLElement | null>;
  readonly sought: string;
  readonly onSeek: (text: string) => void;
  readonly onError: (error: Error) => void;
}

/** The nearest in a direction, wrapping round at the ends. */
function adjacent(places: readonly number[], from: number, direction: 1 | -1): number | undefined {
  return direction > 0
    ? (places.find((place) => place > from) ?? places.at(0))
    : (places.findLast((place) => place < from) ?? places.at(-1));
}

/** Sums up the changes and leads through them, finds text, and exports it. */
export function Toolbar(props: Props): ReactNode {
  const { frame, follower, onError } = props;
  const exports = useExports();
  const hasChanges = Boolean(frame?.marks.length);
  const goToChange = async (direction: 1 | -1): Promise<void> => {
    const place = adjacent(await queryClient.query(hunksQuery(frame!.moment)), follower.current.place, direction);
    if (place !== undefined) follower.goTo(place);
  };
  const [next, previous] = ([1, -1] as const).map((direction): Command => ({
    title: `${direction > 0 ? 'Next' : 'Previous'} change in the source`,
    keys: [direction > 0 ? 'N' : 'P'],
    isDisabled: !hasChanges,
    run: () => void goToChange(direction).catch(onError),
  }));
  useCommands('Decompiled', [next, previous, ...exports.commands]);
  return (
    <>
      <div className="view-toolbar">
        <div className="row grow">
          {frame &&
            hasChanges &&
            CHANGES.map((each) => <ChangeCount key={each} change={each} count={frame.counts[each]} />)}
          {frame && !hasChanges && <span className="figure">{describeSame(frame)}</span>}
        </div>
        <Finder {...props} />
        <CommandButton icon={ArrowUp} command={previous} />
        <CommandButton icon={ArrowDown} command={next} />
        <CommandMenu icon={Download} label="Export the source" commands={exports.commands} />
      </div>
      {exports.error && <ErrorNotice title="The export failed" message={exports.error.message} />}
    </>
  );
}

function describeSame({ moment: { pass, step, against }, lineCount }: Frame): string {
  if (against !== undefined) return 'No line differs';
  return pass === 0 ? plural(lineCount, 'line') : `This ${step ? 'step' : 'pass'} changed no line`;
}

function Finder({ frame, follower, area, sought, onSeek, onError }: Props): ReactNode {
  const field = useRef<HTMLInputElement>(null);
  const { moment } = useSessionStore().getState();
  const query = matchesQuery(frame?.moment ?? moment, sought);
  const { data: places } = useQuery({ ...query, enabled: sought !== '' });
  useCommands(
    'Decompiled',
    [{ title: 'Find in the source', keys: ['Mod+F'], run: () => field.current!.select() }],
    area,
  );
  const find = async (direction: 1 | -1): Promise<void> => {
    const place = adjacent(await queryClient.query(query), follower.current.place, direction);
    if (place !== undefined) follower.goTo(place);
  };
  const onKeyDown = ({ key, shiftKey }: KeyboardEvent): void => {
    if (key === 'Enter' && sought) void find(shiftKey ? -1 : 1).catch(onError);
    if (key === 'Escape') area.current!.querySelector<HTMLElement>('[data-pass]')?.focus();
  };
  const index = places?.indexOf(frame?.target?.place ?? -1) ?? -1;
  return (
    <>
      <span className="figure" role="status" aria-label="Lines found">
        {places && (index < 0 ? plural(places.length, 'line') : `${index + 1} of ${formatCount(places.length)}`)}
      </span>
      <input
        ref={field}
        className="decompiled-finder"
        aria-label="Find in the source"
        placeholder="Find"
        spellCheck={false}
        value={sought}
        onChange={({ target }) => onSeek(target.value)}
        onKeyDown={onKeyDown}
      />
    </>
  );
}

/** Of two sessions, they give B. */
function useExports(): { commands: Command[]; error: Error | null } {
  const store = useSessionStore();
  const { mutate, error, isPending } = useMutation({
    mutationFn: async (language: ExportLanguage | 'clipboard') => {
      const { moment, session } = store.getState();
      const { text } = await queryClient.query(
        decompiledTextQuery(moment, language === 'clipboard' ? 'glsl' : language),
      );
      if (language === 'clipboard') return navigator.clipboard.writeText(text);
      const stem = session.fileName.replace(/\.spv(asm)?$/, '');
      save(text, `${stem}-pass-${paramOf(moment).pass}.${EXTENSIONS[language]}`);
    },
  });
  const whose = store.getState().moment.against === undefined ? '' : ' B';
  const commands = [
    { title: `Copy${whose} as GLSL`, run: () => mutate('clipboard') },
    ...LANGUAGES.map((each) => ({ title: `Export${whose} as ${each.toUpperCase()}`, run: () => mutate(each) })),
  ];
  return { commands: commands.map((command) => ({ ...command, isDisabled: isPending })), error };
}
