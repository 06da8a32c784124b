import type { Invocation } from '../invocation';

const NOBODY = -1;
const SEVERAL = -2;

/** Who has touched a scalar since the last barrier. */
interface Touches {
  readonly epoch: number;
  reader: number;
  writer: number;
  atomic: number;
}

/** Finds accesses by different invocations that nothing puts in order. */
export class RaceDetector {
  private readonly touches = new Map<number, Touches>();

  /** Whether the access races with an earlier one. */
  races(offset: number, isWrite: boolean, isAtomic: boolean, { index, machine }: Invocation): boolean {
    let touches = this.touches.get(offset);
    if (!touches) machine.allocate();
    if (touches?.epoch !== machine.epoch)
      this.touches.set(offset, (touches = { epoch: machine.epoch, reader: NOBODY, writer: NOBODY, atomic: NOBODY }));
    const isOther = (who: number): boolean => who !== NOBODY && who !== index;
    const role = isAtomic ? 'atomic' : isWrite ? 'writer' : 'reader';
    const isRace =
      isOther(touches.writer) || (isWrite && isOther(touches.reader)) || (!isAtomic && isOther(touches.atomic));
    if (isAtomic && isOther(touches.atomic)) machine.dependsOnOrder = true;
    touches[role] = isOther(touches[role]) ? SEVERAL : index;
    return isRace;
  }
}
