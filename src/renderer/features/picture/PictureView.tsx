import './picture.css';
import { useMemo, type ReactNode } from 'react';
import { useStore } from 'zustand';
import { fateAt } from '../../../core/tools/picture/frame';
import { Coverage } from '../../../core/tools/picture/picture';
import type { PictureSet, PictureSource } from '../../../main/features/picture/models';
import { sessionAddress } from '../../platform/route';
import { showBeside } from '../../session/arrangement';
import { pixelOptions, usePixelStore, type Pixel } from '../../session/pixel';
import { useIsPair } from '../../session/store';
import { ErrorNotice } from '../../ui/Notice';
import { useCommands } from '../../ui/commands';
import { Legend } from './Legend';
import { Notices, Refusal } from './Notices';
import { Readout } from './Readout';
import { CheckStatus, DrawStatus } from './Status';
import { Toolbar } from './Toolbar';
import { Viewport } from './Viewport';
import { centredOn } from './camera';
import { useChecking } from './check';
import { useChoiceCommands } from './commands';
import type { Loaded } from './frames';
import { paintDifference, paintFrame } from './paint';
import { usePictures, type Pictures, type PictureWork } from './pictures';
import { useSaves } from './saving';
import { useChoices, usePictureState, type Choices } from './state';
import { subjectName } from './texts';

/** At which one pixel is easy to see. */
const CLOSE_SCALE = 8;

/** The side that is on screen. A difference lies over the moment's own picture. */
function sideOf({ set, shown, other }: Pictures, side: Choices['side']): { source: PictureSource; loaded: Loaded } {
  return side === 'other' && other ? { source: set.other!, loaded: other } : { source: set.shown, loaded: shown };
}

export function PictureView(): ReactNode {
  const work = usePictures();
  const { pictures, status, error, isStale, cancel, resume } = work;
  const checking = useChecking(work);
  const { side } = useChoices();
  const onScreen = pictures && { set: pictures.set, ...sideOf(pictures, side) };
  const { saves, failure } = useSaves(!isStale && onScreen?.loaded.drawn ? onScreen : undefined);
  useCommands('Picture', [
    { title: 'Cancel the drawing', isDisabled: status !== 'running', run: cancel },
    { title: 'Resume the drawing', isDisabled: status !== 'cancelled', run: resume },
    ...(checking ? [{ title: 'Check the picture after every pass', run: () => checking.want(true) }] : []),
    ...saves,
  ]);
  return (
    <div className="picture fill column" aria-busy={status === 'running' || status === 'idle'}>
      <Toolbar set={pictures?.set} saves={saves} />
      {failure && <ErrorNotice title="The picture could not be saved" message={failure.message} />}
      {error ? <Refusal error={error} onRetry={resume} /> : pictures && <Notices pictures={pictures} />}
      <div className="picture-body fill column">
        {pictures && (
          <Picture work={work} pictures={pictures}>
            {checking && <CheckStatus checking={checking} />}
          </Picture>
        )}
        <DrawStatus work={work} />
      </div>
    </div>
  );
}

function Picture({
  work: { isStale },
  pictures,
  children,
}: {
  work: PictureWork;
  pictures: Pictures;
  children: ReactNode;
}): ReactNode {
  const isPair = useIsPair();
  const picked = usePixelStore();
  const { pointing } = usePictureState();
  const { side, channel, exposure, isSrgb, hasMarks } = useChoices();
  const commands = useChoiceCommands();
  const { set, shown, other } = pictures;
  const { source, loaded } = sideOf(pictures, side);
  const isDifference = side === 'difference' && other !== undefined;
  const painted = useMemo(() => {
    const display = { channel, exposure, isSrgb, hasMarks };
    if (isDifference) return paintDifference(shown.frame, other.frame, set, display);
    return paintFrame(loaded.frame, other ? [(loaded === other ? shown : other).frame] : [], set, display);
  }, [set, shown, other, loaded, isDifference, channel, exposure, isSrgb, hasMarks]);

  const pick = ({ x, y }: Pixel): void => {
    const at = y * set.width + x;
    const isValue = set.subject.kind === 'value';
    picked.setState({ pixel: { x, y }, uid: isValue ? set.value!.uid : undefined });
    const hasNoInvocation = !isValue && shown.frame.exact[at] && fateAt(shown.frame, at) === Coverage.Empty;
    if (!isPair && !hasNoInvocation) showBeside('picture', 'debugger');
  };
  const find = (pixel: Pixel): void => {
    pointing.setState(({ camera }) => ({ camera: centredOn(pixel, Math.max(camera?.scale ?? 0, CLOSE_SCALE)) }));
    pick(pixel);
  };
  return (
    <>
      <Viewport size={set} painted={painted} isStale={isStale} onPick={pick} commands={commands} />
      <Readout pictures={pictures} isStale={isStale} />
      <div className="picture-legend" role="group" aria-label="Legend" data-stale={isStale || undefined}>
        <strong className="truncate">
          {subjectName(set)} · {source.title}
          {isDifference && ` against ${set.other!.title}`}
        </strong>
        <Legend
          set={set}
          frame={loaded.frame}
          other={isDifference && shown.drawn && other.drawn ? other.frame : undefined}
          scale={painted.scale}
          onFind={find}
        />
        {isPair && <DebugLinks set={set} />}
        {children}
      </div>
    </>
  );
}

/** A comparison has no debugger, so these lead to that of either session. */
function DebugLinks({ set: { shown, other } }: { set: PictureSet }): ReactNode {
  const pixel = useStore(usePixelStore(), (picked) => picked.pixel);
  return [other, shown].map(
    (source) =>
      pixel &&
      source?.isInOwnScene && (
        <a
          key={source.title}
          className="picture-link"
          href={`${sessionAddress(source.moment.id, source.moment.pass, 0)}?${pixelOptions(pixel)}`}
        >
          Debug {pixel.x}, {pixel.y} in {source.title}
        </a>
      ),
  );
}
