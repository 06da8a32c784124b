import type { UseQueryOptions } from '@tanstack/react-query';
import type { InferRequestType } from 'hono/client';
import type { ExpressionChange } from '../../../main/sessions/decompiled/models';
import { viewQuery, views, type Moment } from '../../platform/queries';

export const { decompiled } = views;

export type ExportLanguage = InferRequestType<typeof decompiled.text.$get>['query']['language'];

export function decompiledTextQuery(moment: Moment, language: ExportLanguage): UseQueryOptions<{ text: string }> {
  return viewQuery('decompiled-text', decompiled.text, moment, { language });
}

/** What some steps of a pass did to their subjects, or to one instruction. */
export function stepChangesQuery(
  { sessionId, pass }: Moment,
  steps: readonly number[],
  uid?: number,
): UseQueryOptions<(ExpressionChange | null)[]> {
  const query = { numbers: steps.join(), uid: uid?.toString() };
  return viewQuery('step-changes', decompiled['step-changes'], { sessionId, pass }, query);
}
