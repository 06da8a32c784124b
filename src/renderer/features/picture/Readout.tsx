import type { ReactNode } from 'react';
import { useStore } from 'zustand';
import { toLiteral } from '../../../core/exec/resources/literals';
import { encodeFloat } from '../../../core/semantics/values/floats';
import { fateAt, type Frame } from '../../../core/tools/picture/frame';
import { Coverage } from '../../../core/tools/picture/picture';
import type { PictureSet } from '../../../main/features/picture/models';
import { usePixelStore } from '../../session/pixel';
import { formatCount } from '../../ui/format';
import { isInside } from './camera';
import { markAt } from './marks';
import type { Pictures } from './pictures';
import { usePictureState } from './state';
import { capitalized, markName } from './texts';

/** Up to here a pixel's float holds every integer. */
const EXACT_INTEGERS = 2 ** 24;

/** As the debugger writes it, and with a sign where the pixel holds less than the value. */
function numberText(number: number, { subject, value }: PictureSet): string {
  if (subject.kind === 'steps') return formatCount(number);
  const type = subject.kind === 'value' ? value!.type : 'f32';
  if (type === 'bool' && Number.isInteger(number)) return String(number !== 0);
  if (!type.startsWith('f') && Math.abs(number) >= EXACT_INTEGERS) return `≈${number}`;
  const text = Number.isNaN(number) ? 'NaN' : String(toLiteral(encodeFloat(number, 32), 'f32'));
  return type === 'f64' && Number.isFinite(number) ? `≈${text}` : text;
}

function Numbers({ frame, at, set }: { frame: Frame | undefined; at: number; set: PictureSet }): ReactNode {
  if (!frame?.exact[at]) return <span className="muted">Not drawn yet</span>;
  const { subject, value } = set;
  if (fateAt(frame, at) !== Coverage.Shaded)
    return <span className="muted">{capitalized(markName(markAt(frame, at)!, subject))}</span>;
  const names =
    subject.kind === 'output' ? 'RGBA' : subject.kind === 'value' ? 'xyzw'.slice(0, value!.components) : ' ';
  return Array.from(names, (name, channel) => {
    const number = frame.pixels[at * 4 + channel];
    return (
      <span key={name} data-flaw={Number.isFinite(number) ? undefined : ''}>
        {names.length > 1 && <span className="muted">{name} </span>}
        {numberText(number, set)}
        {subject.kind === 'steps' && ' instructions'}{' '}
      </span>
    );
  });
}

/** The numbers of the pixel under the cursor, or else of the marked one. */
export function Readout({
  pictures: { set, shown, other },
  isStale,
}: {
  pictures: Pictures;
  isStale: boolean;
}): ReactNode {
  const cursor = useStore(usePictureState().pointing, (pointing) => pointing.cursor);
  const marked = useStore(usePixelStore(), ({ pixel }) => pixel);
  const pixel = [cursor, marked].find((each) => each && isInside(each, set));
  const sides = [
    { source: set.shown, frame: shown.frame },
    ...(set.other ? [{ source: set.other, frame: other?.frame }] : []),
  ];
  return (
    <div
      className="picture-readout"
      role="status"
      aria-label="Pixel"
      data-sides={sides.length}
      data-long={
        set.subject.kind === 'output' || (set.subject.kind === 'value' && set.value!.components > 2) || undefined
      }
      data-stale={isStale || undefined}
    >
      {pixel ? (
        sides.map(({ source, frame }, index) => (
          <p key={index} className="mono">
            <strong>{index === 0 && `${pixel.x}, ${pixel.y} `}</strong>
            {set.other && <span className="muted picture-side">{source.title} </span>}
            <Numbers frame={frame} at={pixel.y * set.width + pixel.x} set={set} />
          </p>
        ))
      ) : (
        <p className="muted">Point at a pixel to read it, and click to debug it.</p>
      )}
    </div>
  );
}
