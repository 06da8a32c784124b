import type { UseQueryOptions } from '@tanstack/react-query';
import type { FrameRequest, SourceFrame, SourceRow } from '../../../main/features/decompile/view/models';
import { bodyOf } from '../../platform/client';
import { paramOf, viewQuery, type Moment } from '../../platform/queries';
import { PAGE_ROWS } from '../../session/lines';
import { decompiled } from '../../widgets/decompiled/queries';

export function frameQuery(moment: Moment, json: FrameRequest): UseQueryOptions<SourceFrame> {
  return {
    queryKey: ['decompiled-frame', moment, json],
    queryFn: () => bodyOf(decompiled.frame.$post({ param: paramOf(moment), json })),
  };
}

export function pageQuery(moment: Moment, folds: readonly string[], page: number): UseQueryOptions<SourceRow[]> {
  const json = { folds, from: page * PAGE_ROWS, count: PAGE_ROWS };
  return {
    queryKey: ['decompiled-rows', moment, json],
    queryFn: () => bodyOf(decompiled.rows.$post({ param: paramOf(moment), json })),
  };
}

export function hunksQuery(moment: Moment): UseQueryOptions<number[]> {
  return {
    queryKey: ['decompiled-hunks', moment],
    queryFn: () => bodyOf(decompiled.hunks.$get({ param: paramOf(moment) })),
  };
}

export function matchesQuery(moment: Moment, text: string): UseQueryOptions<number[]> {
  return viewQuery('decompiled-matches', decompiled.matches, moment, { text });
}
