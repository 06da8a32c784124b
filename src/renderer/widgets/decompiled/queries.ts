import type { UseQueryOptions } from '@tanstack/react-query';
import type { InferRequestType } from 'hono/client';
import type { ExpressionChange } from '../../../main/sessions/decompiled/models';
import { viewQuery, views, type Moment } from '../../platform/queries';

export const { decompiled } = views;

export type ExportLanguage = InferRequestType<typeof decompiled.text.$get>['query']['language'];

export function decompiledTextQuery(moment: Moment, language: ExportLanguage): UseQueryOptions<{ text: string }> {
  return viewQuery('decompiled-text', decompiled.text, moment, { language });
}

/** What a step of the moment's pass did to its subject, or to one instruction. */
export function stepChangesQuery(
  { sessionId, pass }: Moment,
  step: number,
  uid?: number,
): UseQueryOptions<ExpressionChange | null> {
  return viewQuery('step-changes', decompiled.change, { sessionId, pass, step }, { uid: uid?.toString() });
}
