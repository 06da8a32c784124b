import { useMutation } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { bodyOf } from '../../platform/client';
import { pairViews, paramOf, views, type Moment } from '../../platform/queries';
import type { Command } from '../../ui/commands';
import { useSession } from '../../session/store';
import { ErrorNotice, Note } from '../../ui/Notice';
import { toDot } from './dot';
import type { Drawing } from './drawing';
import { LEGIBLE_SCALE, toPng } from './png';
import { save } from '../../platform/save';
import { toSvg } from './svg';

const FORMATS = ['svg', 'png', 'dot'] as const;
const NOTE_MILLISECONDS = 12_000;

export type Format = (typeof FORMATS)[number];
export type Draw = (format: Format) => Drawing | Promise<Drawing>;

interface Exports {
  readonly commands: readonly Command[];
  /** What there is to say about the last one. */
  readonly notice: ReactNode;
}

/** Each job saves a file whose name starts with `stem`, and may have a remark about it. */
function useExports(moment: Moment, jobs: Record<string, (stem: string) => Promise<string | undefined>>): Exports {
  const fileName = useSession((state) => state.session.fileName);
  const stem = `${fileName.replace(/\.spv(asm)?$/, '')}-pass-${paramOf(moment).pass}`;
  const { mutate, reset, data, error, isPending } = useMutation({
    mutationFn: (title: string) => jobs[title](stem),
    onSettled: (remark, fault) => {
      if (remark ?? fault) setTimeout(reset, NOTE_MILLISECONDS);
    },
  });
  return {
    commands: Object.keys(jobs).map((title) => ({ title, isDisabled: isPending, run: () => mutate(title) })),
    notice: error ? <ErrorNotice title="The export failed" message={error.message} /> : data && <Note>{data}</Note>,
  };
}

export function useGraphExport(view: string, moment: Moment, draw: Draw): Exports {
  const exportAs = async (format: Format, stem: string): Promise<string | undefined> => {
    const drawing = await draw(format);
    const name = `${stem}-${view.toLowerCase()}.${format}`;
    if (format !== 'png') {
      save(format === 'svg' ? toSvg(drawing) : toDot(drawing), name);
      return undefined;
    }
    const { blob, scale } = await toPng(drawing);
    save(blob, name);
    if (scale >= LEGIBLE_SCALE) return undefined;
    return `To fit a PNG, the graph was scaled to ${(100 * scale).toPrecision(2)}% and has no text. SVG keeps it.`;
  };
  const jobs = FORMATS.map(
    (format) => [`Export as ${format.toUpperCase()}`, (stem: string) => exportAs(format, stem)] as const,
  );
  return useExports(moment, Object.fromEntries(jobs));
}

export function useListingExport(moment: Moment): Exports {
  const [title, route, extension] =
    moment.against === undefined
      ? ['Export as text', views.listing, 'spvasm']
      : ['Export as a diff', pairViews.patch, 'diff'];
  return useExports(moment, {
    [title]: async (stem) => {
      const { text } = await bodyOf(route.$get({ param: paramOf(moment) }));
      save(text, `${stem}.${extension}`);
      return undefined;
    },
  });
}
