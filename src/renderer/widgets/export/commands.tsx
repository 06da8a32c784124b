import { useMutation } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import type { Box } from '../../../core/session/models';
import { bodyOf } from '../../platform/client';
import { pairViews, paramOf, views, type Moment } from '../../platform/queries';
import type { Command } from '../../ui/commands';
import { useSession, useSessionStore } from '../../session/store';
import { ErrorNotice, Note } from '../../ui/Notice';
import { save } from '../../platform/save';
import { screenOf } from '../graph/camera';
import type { Zoom } from '../graph/zoom';
import { toDot } from './dot';
import type { Draw, Drawing, Sheet } from './drawing';
import { fileNamePart } from './file-names';
import { toPng } from './png';
import { screenRaster, screenSheet, wholeRaster, wholeSheet, type Raster } from './sheets';
import { toSvg } from './svg';

const NOTE_MILLISECONDS = 12_000;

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

interface Graph {
  readonly moment: Moment;
  readonly bounds: Box;
  readonly focusUid: number | undefined;
  readonly fileNames: readonly (string | undefined)[];
  readonly draw: Draw;
}

export function useGraphExport({ moment, bounds, focusUid, fileNames, draw }: Graph, zoom: Zoom): Exports {
  const store = useSessionStore();
  const drawn = async (sheet?: Sheet): Promise<Drawing> => {
    const selection = { node: focusUid, line: store.getState().selection?.uid };
    return { ...(await draw(sheet)), selection };
  };
  const saveAs = (content: Blob | string, stem: string, ending: string): undefined => {
    save(content, `${stem}-${fileNamePart(fileNames)}${ending}`);
  };
  const svg = async (sheet: Sheet): Promise<string> => toSvg(await drawn(sheet), sheet);
  const png = async (raster: Raster): Promise<Blob> => toPng(await drawn(raster), raster, raster.scale);
  const screen = (): Box => screenOf(zoom.transform, zoom.size);
  return useExports(moment, {
    'Export as PNG': async (stem) => {
      const raster = screenRaster(bounds, screen(), zoom.transform.k);
      saveAs(await png(raster), stem, '.png');
      return raster.hasText ? undefined : 'From this far out, the PNG has no text. Zoom in, or export as SVG.';
    },
    'Export as SVG': async (stem) => saveAs(await svg(screenSheet(bounds, screen())), stem, '.svg'),
    'Export the whole graph as PNG': async (stem) => saveAs(await png(wholeRaster(bounds)), stem, '-whole.png'),
    'Export the whole graph as SVG': async (stem) => saveAs(await svg(wholeSheet(bounds)), stem, '-whole.svg'),
    'Export the whole graph as DOT': async (stem) => saveAs(toDot(await drawn()), stem, '.dot'),
  });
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
