import { max } from 'd3';
import { useEffect, type ReactNode } from 'react';
import { UNIFORMITIES } from '../../../core/tools/report/model/types';
import type { BlockFigures, EntryView } from '../../../main/features/analysis/models';
import { useCommands } from '../../ui/commands';
import { setOverlay, type Annotation, type Overlay } from '../../session/overlay';
import { formatFigure } from '../../ui/format';
import { OVERLAYS, useAnalysis, useAnalysisChoices, type OverlayKind } from './state';

const show = (overlay: OverlayKind | undefined): void => useAnalysisChoices.setState({ overlay });

interface Annotator {
  readonly ofRow: (row: number) => Annotation | undefined;
  readonly ofBlock: (block: BlockFigures) => Annotation | undefined;
}

function annotatorOf(kind: OverlayKind, { blocks, instructions, pressure }: EntryView): Annotator {
  if (kind === 'pressure') {
    const live = (count: number): Annotation => ({
      text: `${formatFigure(count)} live`,
      heat: count / (pressure.peak || 1),
    });
    return { ofRow: (row) => live(instructions.pressures[row]), ofBlock: (block) => live(block.pressure) };
  }
  if (kind === 'divergence') {
    const level = (index: number, suffix = ''): Annotation | undefined =>
      index > 0 ? { text: UNIFORMITIES[index] + suffix, heat: (index / (UNIFORMITIES.length - 1)) ** 2 } : undefined;
    return {
      ofRow: (row) => level(instructions.uniformities[row]),
      ofBlock: ({ flow }) => level(UNIFORMITIES.indexOf(flow), ' flow'),
    };
  }
  // A few places usually cost most, and would leave all the others untinted.
  const cost = (count: number, most = 1): Annotation | undefined =>
    count > 0
      ? { text: `${formatFigure(count)} ${count === 1 ? 'op' : 'ops'}`, heat: Math.sqrt(count / most) }
      : undefined;
  const [dearestRow, dearestBlock] = [max(instructions.costs), max(blocks, ({ longest }) => longest)];
  return {
    ofRow: (row) => cost(instructions.costs[row], dearestRow),
    ofBlock: ({ longest }) => cost(longest, dearestBlock),
  };
}

function overlayOf(kind: OverlayKind, entry: EntryView): Overlay {
  const { ofRow, ofBlock } = annotatorOf(kind, entry);
  const rows = new Map(entry.instructions.uids.map((uid, row) => [uid, row]));
  const blocks = new Map(entry.blocks.map((block) => [block.uid, block]));
  return {
    title: OVERLAYS[kind],
    ofInstruction: (uid) => (rows.has(uid) ? ofRow(rows.get(uid)!) : undefined),
    ofBlock: (uid) => (blocks.has(uid) ? ofBlock(blocks.get(uid)!) : undefined),
    dismiss: () => show(undefined),
  };
}

/** Draws nothing itself. It stands outside the Analysis view, so that an overlay stays while the code and the CFG are shown. */
export function AnalysisOverlay(): ReactNode {
  const kind = useAnalysisChoices((choices) => choices.overlay);
  const { data, isStale } = useAnalysis(kind !== undefined);
  const entry = isStale ? undefined : data?.entry;
  useEffect(() => {
    setOverlay('analysis', kind && entry && overlayOf(kind, entry));
    return () => setOverlay('analysis', undefined);
  }, [kind, entry]);
  useCommands('Analysis', [
    ...Object.entries(OVERLAYS).map(([each, label]) => ({
      title: `Overlay: ${label.toLowerCase()}`,
      run: () => show(each as OverlayKind),
    })),
    { title: 'Overlay: none', isDisabled: !kind, run: () => show(undefined) },
  ]);
  return null;
}
